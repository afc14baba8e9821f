import createClient from "openapi-fetch";
import { baseUrl } from "./base";
import type { paths } from "./schema.gen";
import { renewSession, useSession } from "./session";

/** The client for the signed-in user. Wrap its calls in `unwrap`. */
export const api = createClient<paths>({
  baseUrl,
  fetch: fetchSignedIn,
  querySerializer: { array: { style: "form", explode: false } },
});

/** The options of a request whose path names one thing by its id. */
export const byId = (id: number) => ({ params: { path: { id } } });

async function fetchSignedIn(request: Request): Promise<Response> {
  const sender = useSession.getState().user?.id;
  const response = await fetchWithToken(request.clone());
  if (response.status !== 401) return response;

  await renewSession();
  // Another tab may have signed in as someone else, who did not ask for this.
  return useSession.getState().user?.id === sender ? fetchWithToken(request) : response;
}

function fetchWithToken(request: Request): Promise<Response> {
  request.headers.set("Authorization", `Bearer ${useSession.getState().token}`);
  return fetch(request);
}
