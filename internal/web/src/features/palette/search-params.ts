import { oneOf, parseFilters } from "@/api/filter";

export const hitKindNames = { card: "Cards", comment: "Comments", note: "Notes", file: "Files" };

export const parseSearchParams = (search: Record<string, unknown>): { q?: string; in?: keyof typeof hitKindNames } => ({
  q: parseFilters(search).q,
  in: oneOf(hitKindNames, search.in),
});
