import createClient from "openapi-fetch";
import { create } from "zustand";
import { baseUrl } from "./base";
import { fetchUntilAnswered, orConfirm } from "./outcome";
import { hasStatus, unwrap } from "./problem";
import type { paths } from "./schema.gen";
import type { Body, Session, User } from "./types";

/** The client for requests that need no access token. */
export const anonymous = createClient<paths>({ baseUrl });

/** The access token lives only in memory; the HttpOnly cookie gets a new one after a reload. */
export const useSession = create<{ user: User | null; token: string | null }>(() => ({ user: null, token: null }));

/** The signed-in user, for screens behind the sign-in. */
export function useUser(): User {
  const user = useSession((session) => session.user);
  if (!user) throw new Error("useUser needs a signed-in user");
  return user;
}

const renewAtShareOfLifetime = 0.8;
let renewalTimer: ReturnType<typeof setTimeout> | undefined;
let renewal: Promise<void> | undefined;

export async function signIn(body: Body<"/api/v1/auth/login", "post">): Promise<void> {
  begin(await unwrap(anonymous.POST("/api/v1/auth/login", { body })));
}

export function register(body: Body<"/api/v1/auth/register", "post">): Promise<void> {
  const { email, password } = body;
  const write = unwrap(anonymous.POST("/api/v1/auth/register", { body, fetch: fetchUntilAnswered }));
  return orConfirm(write, () => unwrap(anonymous.POST("/api/v1/auth/login", { body: { email, password } })));
}

export function resetPassword(email: string, body: Body<"/api/v1/auth/reset", "post">): Promise<void> {
  const write = unwrap(anonymous.POST("/api/v1/auth/reset", { body, fetch: fetchUntilAnswered })).then(begin);
  return orConfirm(write, () => signIn({ email, password: body.password }));
}

export async function signOut(): Promise<void> {
  await unwrap(anonymous.POST("/api/v1/auth/logout", { fetch: fetchUntilAnswered }));
  end();
}

/** Gets a new access token, or ends the session if the cookie no longer holds. Callers share one request. */
export function renewSession(): Promise<void> {
  renewal ??= unwrap(anonymous.POST("/api/v1/auth/refresh"))
    .then(begin, (error: unknown) => {
      if (!hasStatus(error, 401)) throw error;
      end();
    })
    .finally(() => {
      renewal = undefined;
    });
  return renewal;
}

function begin({ access_token, expires_in, user }: Session) {
  clearTimeout(renewalTimer);
  // If this renewal fails, the next 401 or closed socket asks again.
  renewalTimer = setTimeout(() => renewSession().catch(() => {}), expires_in * 1000 * renewAtShareOfLifetime);
  useSession.setState({ user, token: access_token });
}

function end() {
  clearTimeout(renewalTimer);
  useSession.setState({ user: null, token: null });
}
