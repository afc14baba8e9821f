import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { refresh } from "@/api/query-client";
import type { components } from "@/api/schema.gen";
import type { Body } from "@/api/types";

type Schemas = components["schemas"];
export type Rule = Schemas["Rule"];
export type Trigger = Schemas["RuleTrigger"];
export type Action = Schemas["RuleAction"];
export type Sentence = Pick<Rule, "when" | "filter" | "actions">;
export type NamedSentence = Sentence & { name: string };

const everything = ["rules"];

export const isTimed = ({ type }: Trigger) => type === "card.due" || type === "card.stayed";

export const rulesQuery = (boardId: number) =>
  queryOptions({
    queryKey: [...everything, "of board", boardId],
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/rules", byId(boardId)))).rules,
  });

export const logQuery = (id: number) =>
  infiniteQueryOptions({
    queryKey: [...everything, "log", id],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/rules/{id}/log", { params: { path: { id }, query: { cursor } }, signal })),
    ...byCursor,
    select: ({ pages }) => pages.flatMap((page) => page.runs),
  });

/** How many cards a rule would run on as soon as it was saved or resumed. */
export async function cardsAtOnce(boardId: number, { when, filter }: Omit<Sentence, "actions">, ruleId?: number) {
  if (!isTimed(when)) return 0;
  const body = { when, filter, rule_id: ruleId };
  return (await unwrap(api.POST("/api/v1/boards/{id}/rules/preview", { ...byId(boardId), body }))).cards;
}

export async function createRule(boardId: number, body: NamedSentence): Promise<void> {
  await unwrap(api.POST("/api/v1/boards/{id}/rules", { ...byId(boardId), body }));
  await refresh(everything);
}

export async function editRule(id: number, body: Body<"/api/v1/rules/{id}", "patch">): Promise<void> {
  await unwrap(api.PATCH("/api/v1/rules/{id}", { ...byId(id), body }));
  await refresh(everything);
}

export async function deleteRule(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/rules/{id}", byId(id)));
  await refresh(everything);
}
