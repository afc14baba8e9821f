import createClient from "openapi-fetch";
import { create } from "zustand";
import { baseUrl } from "./base";
import { askForCode, withCodeIfNeeded } from "./code-prompt";
import { fetchUntilAnswered, orConfirm, withQuickRepeats } from "./outcome";
import { hasCode, hasStatus, unwrap } from "./problem";
import type { paths } from "./schema.gen";
import type { Body, Session, User } from "./types";

/** The client for requests that need no access token. */
export const anonymous = createClient<paths>({ baseUrl });

interface SessionState {
  user: User | null;
  /** It lives only in memory; the HttpOnly cookie gets a new one after a reload. */
  token: string | null;
  /** The session can do nothing until its user has set up one-time codes. */
  needsSecondFactor?: boolean;
  /** When the session ends unless its user signs on again, if that is soon. */
  signOnBy?: string;
}

export const useSession = create<SessionState>(() => ({ user: null, token: null }));

/** The signed-in user, for screens behind the sign-in. */
export function useUser(): User {
  const user = useSession((session) => session.user);
  if (!user) throw new Error("useUser needs a signed-in user");
  return user;
}

const renewAtShareOfLifetime = 0.8;
let renewalTimer: ReturnType<typeof setTimeout> | undefined;
let renewal: Promise<void> | undefined;

/** After a lost reply it signs in again. The first session is left with a secret that nobody has. */
export async function signIn(body: Body<"/api/v1/auth/login", "post">): Promise<void> {
  begin(await withQuickRepeats(() => unwrap(anonymous.POST("/api/v1/auth/login", { body }))).catch(finishWithCode));
}

/** Takes the refusal of a sign-in. If all that it lacks is a one-time code, asks for that. */
export function finishWithCode(error: unknown): Promise<Session> {
  const ticket = hasCode(error, "code_required") && error.problem?.ticket;
  if (!ticket) throw error;
  return askForCode((code) =>
    withQuickRepeats(() => unwrap(anonymous.POST("/api/v1/auth/code", { body: { ticket, code } }))),
  );
}

export function register(body: Body<"/api/v1/auth/register", "post">): Promise<void> {
  const { email, password } = body;
  const write = unwrap(anonymous.POST("/api/v1/auth/register", { body, fetch: fetchUntilAnswered }));
  return orConfirm(write, () => unwrap(anonymous.POST("/api/v1/auth/login", { body: { email, password } })));
}

export function resetPassword(email: string, body: Body<"/api/v1/auth/reset", "post">): Promise<void> {
  const write = withCodeIfNeeded((code) =>
    unwrap(anonymous.POST("/api/v1/auth/reset", { body: { ...body, code }, fetch: fetchUntilAnswered })),
  );
  return orConfirm(write.then(begin), () => signIn({ email, password: body.password }));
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

/** Resolves once the session can be used again, or has ended. */
export function secondFactorSetUp(): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (useSession.getState().needsSecondFactor) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = useSession.subscribe(check);
    check();
  });
}

function begin({ access_token, expires_in, user, needs_second_factor, sign_on_by }: Session) {
  clearTimeout(renewalTimer);
  // If this renewal fails, the next 401 or closed socket asks again.
  renewalTimer = setTimeout(() => renewSession().catch(() => {}), expires_in * 1000 * renewAtShareOfLifetime);
  useSession.setState({ user, token: access_token, needsSecondFactor: needs_second_factor, signOnBy: sign_on_by });
}

function end() {
  clearTimeout(renewalTimer);
  useSession.setState({ user: null, token: null, needsSecondFactor: false, signOnBy: undefined });
}
