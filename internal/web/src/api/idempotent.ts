import { isRefusal } from "./problem";

const undecided = new Map<string, string>();

// crypto.randomUUID is missing on plain HTTP, where many private servers run.
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Sends a create under an Idempotency-Key. While its outcome is unknown, the same `intent` gets the same key,
 * so trying again after a lost reply cannot create twice.
 */
export async function idempotent<Created>(
  intent: unknown[],
  send: (header: { "Idempotency-Key": string }) => Promise<Created>,
): Promise<Created> {
  const fingerprint = JSON.stringify(intent);
  const key = undecided.get(fingerprint) ?? newIdempotencyKey();
  undecided.set(fingerprint, key);
  try {
    const created = await send({ "Idempotency-Key": key });
    undecided.delete(fingerprint);
    return created;
  } catch (error) {
    if (isRefusal(error)) undecided.delete(fingerprint);
    throw error;
  }
}
