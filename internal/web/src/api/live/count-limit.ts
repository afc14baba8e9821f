import { laneKindOf } from "@/api/cache/lanes";
import type { ViewSpec } from "@/api/types";

/**
 * A letter or two may be on most cards, and counting those would read the whole board at each key. So counts then stop
 * at 100, which `formatCount` shows as “99+”. Swimlanes are found by counting, so they never stop.
 */
export const countLimitOf = (spec: ViewSpec) =>
  spec.q && !/[\p{L}\p{N}]{3}/u.test(spec.q) && !laneKindOf(spec) ? 100 : undefined;

/** A count that was stopped is held as Infinity, so that it stays unknown as cards come and go. */
export const heldCount = (count: number, spec: ViewSpec) =>
  count === countLimitOf(spec) ? Number.POSITIVE_INFINITY : count;
