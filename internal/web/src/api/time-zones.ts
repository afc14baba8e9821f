import { queryOptions } from "@tanstack/react-query";
import { api } from "./client";
import { hasStatus, unwrap } from "./problem";

/** It may be a former name, which the server replaces. */
export const localTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const timeZonesQuery = queryOptions({
  queryKey: ["time-zones"],
  queryFn: () => unwrap(api.GET("/api/v1/time-zones", { params: { query: { local: localTimeZone } } })),
  staleTime: Number.POSITIVE_INFINITY,
});

/** Creates a board in the browser's time zone, or in UTC if the server does not know that one. */
export async function inLocalZone<Created>(create: (timeZone: string) => Promise<Created>): Promise<Created> {
  try {
    return await create(localTimeZone);
  } catch (error) {
    if (hasStatus(error, 422) && /time.zone/i.test(error.message)) return create("UTC");
    throw error;
  }
}

/** Today's date in a zone, as the API writes dates. Undefined if this browser does not know the zone. */
export function todayIn(timeZone: string): string | undefined {
  try {
    // Swedish dates are written as in ISO 8601.
    return new Date().toLocaleDateString("sv", { timeZone });
  } catch {
    return undefined;
  }
}
