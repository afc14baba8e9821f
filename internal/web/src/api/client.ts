import createClient from "openapi-fetch";
import { baseUrl } from "./base";
import { newIdempotencyKey } from "./idempotent";
import { fetchUntilAnswered } from "./outcome";
import { ApiError } from "./problem";
import type { paths } from "./schema.gen";
import { renewSession, useSession } from "./session";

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
  if (response.status !== 401) return response;

  await renewSession();
  return currentUser() === sender ? fetchWithToken(request) : response;
}

function fetchWithToken(request: Request): Promise<Response> {
  request.headers.set("Authorization", `Bearer ${useSession.getState().token}`);
  return fetch(request);
}
