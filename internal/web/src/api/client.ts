import createClient from "openapi-fetch";
import { baseUrl } from "./base";
import { newIdempotencyKey } from "./idempotent";
import { errorIn, fetchUntilAnswered } from "./outcome";
import { ApiError, hasCode } from "./problem";
import type { paths } from "./schema.gen";
import { renewSession, secondFactorSetUp, useSession } from "./session";

/** The client for the signed-in user. Wrap its calls in `unwrap`. A write is repeated until its outcome is known. */
export const api = createClient<paths>({
  baseUrl,
  fetch: (request) => (request.method === "GET" ? fetchSignedIn(request) : write(request)),
  querySerializer: { array: { style: "form", explode: false } },
});

/** The options of a request whose path names one thing by its id. */
export const byId = (id: number) => ({ params: { path: { id } } });

/** The options of a POST that only reads, or of a write whose caller finds out the outcome itself. */
export const sentOnce = { fetch: (request: Request) => fetchSignedIn(request) };

const currentUser = () => useSession.getState().user?.id;

function write(request: Request): Promise<Response> {
  if (!request.headers.has("Idempotency-Key")) request.headers.set("Idempotency-Key", newIdempotencyKey());
  const sender = currentUser();
  return fetchUntilAnswered(request, (attempt) => fetchSignedIn(attempt, sender));
}

async function fetchSignedIn(request: Request, sender = currentUser()): Promise<Response> {
  // Another tab may have signed in as someone else, who did not ask for this.
  if (currentUser() !== sender) throw new ApiError(401);
  const response = await fetchWithToken(request.clone());
  const paused = response.status === 403 && hasCode(await errorIn(response.clone()), "second_factor_required");
  if (response.status !== 401 && !paused) return response;

  await renewSession();
  // The request waits, so that a save which meets the new rule is made afterwards and not lost.
  if (paused) await secondFactorSetUp();
  return currentUser() === sender ? fetchWithToken(request) : response;
}

function fetchWithToken(request: Request): Promise<Response> {
  request.headers.set("Authorization", `Bearer ${useSession.getState().token}`);
  return fetch(request);
}
