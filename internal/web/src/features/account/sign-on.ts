import { baseUrl } from "@/api/base";
import { withCodeIfNeeded } from "@/api/code-prompt";
import { unwrap } from "@/api/problem";
import { anonymous } from "@/api/session";
import type { Body } from "@/api/types";

export type SignOnStart = Body<"/api/v1/auth/sso/start", "post">;

const departureKey = "laneway-sign-on-departure";
const boardKey = "laneway-sign-on-board";
const repeatKey = "laneway-sign-on-may-repeat";
const home = `${baseUrl}/`;

/** Leaves for the provider, which sends the browser back to /sso. `boardId` is the board of the invitation. */
export async function startSignOn(body: SignOnStart, boardId?: number | null): Promise<void> {
  const { url } = await withCodeIfNeeded((code) =>
    unwrap(anonymous.POST("/api/v1/auth/sso/start", { body: { ...body, code } })),
  );
  // Without its password or link, a repeat could make a second account.
  sessionStorage.setItem(repeatKey, String(!body.connect && !body.reset));
  if (!location.href.startsWith(`${home}sso`)) {
    sessionStorage.setItem(departureKey, location.href);
    sessionStorage.setItem(boardKey, String(boardId ?? ""));
  }
  location.assign(url);
}

/**
 * Visits the provider once more, after a sign-on was cut short, and returns whether it could. The provider's code cannot
 * be sent again: it works once, and a provider may take its reuse for theft.
 */
export async function repeatSignOn(): Promise<boolean> {
  if (sessionStorage.getItem(repeatKey) !== "true") return false;
  await startSignOn({ invitation: departureInvitation() });
  sessionStorage.removeItem(repeatKey);
  return true;
}

/** The page that the sign-on left from. It is never read from a parameter, so no link can make it another site's. */
export function departure(): string {
  const page = sessionStorage.getItem(departureKey);
  return page?.startsWith(home) ? page : home;
}

/** The invitation that the sign-on left from, if it did. */
export const departureInvitation = () =>
  new URLSearchParams(new URL(departure()).hash.slice(1)).get("invitation") ?? undefined;

/** Where a finished sign-on leads: to the invitation's board, or back, unless that is to a link which is now used up. */
export function destination(): string {
  const boardId = Number(sessionStorage.getItem(boardKey));
  if (boardId) return `${home}boards/${boardId}`;
  return /^(join|reset)\b/.test(departure().slice(home.length)) ? home : departure();
}
