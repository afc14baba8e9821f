import { queryOptions } from "@tanstack/react-query";
import { api, sentOnce } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

type Confirmation = Body<"/api/v1/me/second-factor/recovery-codes", "post">;

/** A key that lasts as long as the form that shows it, since it may have been scanned. */
export const newKeyQuery = queryOptions({
  queryKey: ["second-factor-key"],
  queryFn: () => unwrap(api.POST("/api/v1/me/second-factor/key", sentOnce)),
  staleTime: Number.POSITIVE_INFINITY,
  gcTime: 0,
});

/** Returns the recovery codes. */
export async function setSecondFactor(body: Body<"/api/v1/me/second-factor", "put">): Promise<string[]> {
  const { recovery_codes } = await unwrap(api.PUT("/api/v1/me/second-factor", { body }));
  void refresh(keys.mine);
  return recovery_codes;
}

export async function replaceRecoveryCodes(body: Confirmation): Promise<string[]> {
  const { recovery_codes } = await unwrap(api.POST("/api/v1/me/second-factor/recovery-codes", { body }));
  void refresh(keys.mine);
  return recovery_codes;
}

export async function removeSecondFactor(body: Confirmation): Promise<void> {
  await unwrap(api.DELETE("/api/v1/me/second-factor", { body }));
  await refresh(keys.mine);
}
