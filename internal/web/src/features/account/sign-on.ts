import { baseUrl } from "@/api/base";
import { unwrap } from "@/api/problem";
import { anonymous } from "@/api/session";
import type { Body } from "@/api/types";

export type SignOnStart = Body<"/api/v1/auth/sso/start", "post">;

const departureKey = "laneway-sign-on-departure";
const home = `${baseUrl}/`;

/** Leaves for the provider, which sends the browser back to /sso. */
export async function startSignOn(body: SignOnStart): Promise<void> {
  const { url } = await unwrap(anonymous.POST("/api/v1/auth/sso/start", { body }));
  if (!location.href.startsWith(`${home}sso`)) sessionStorage.setItem(departureKey, location.href);
  location.assign(url);
}

/** The page that the sign-on left from. It is never read from a parameter, so no link can make it another site's. */
export function departure(): string {
  const page = sessionStorage.getItem(departureKey);
  return page?.startsWith(home) ? page : home;
}

/** The invitation that the sign-on left from, if it did. */
export const departureInvitation = () =>
  new URLSearchParams(new URL(departure()).hash.slice(1)).get("invitation") ?? undefined;

/** Where a finished sign-on leads: back, unless that is to a link which is now used up. */
export function destination(): string {
  return /^(join|reset)\b/.test(departure().slice(home.length)) ? home : departure();
}
