import type { components } from "./schema.gen.js";

export type Schemas = components["schemas"];

/** A refusal. `problem.code` is stable, for programs. It is empty if a proxy answered in the server's place. */
export class LanewayError extends Error {
  override readonly name = "LanewayError";

  constructor(readonly problem: Schemas["Problem"]) {
    // The detail alone may not say which item of a batch was refused.
    const location = problem.errors?.[0]?.location ?? "";
    const where = problem.detail.includes(location) ? "" : `${location}: `;
    super(`${where}${problem.detail} (${problem.status} ${problem.code})`);
  }
}

interface Reply<T> {
  data?: T;
  error?: Schemas["Problem"] | string;
  response: Response;
}

/** Gives a reply's body, or throws its refusal as a LanewayError. */
export async function unwrap<T>(request: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await request;
  if (response.ok) return data as T;
  const bare = { status: response.status, title: response.statusText, detail: response.statusText, code: "" };
  throw new LanewayError(typeof error === "object" ? { ...bare, ...error } : bare);
}

/** Gives each page of a listing. The first cursor is undefined. */
export async function* pages<T extends { next_cursor?: string | null }>(
  fetchPage: (cursor?: string) => Promise<Reply<T>>,
): AsyncGenerator<T> {
  let cursor: string | undefined;
  do {
    const page = await unwrap(fetchPage(cursor));
    yield page;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
