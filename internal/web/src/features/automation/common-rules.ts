import { doneColumn } from "./parts";
import type { NamedSentence, Rule } from "./rules";
import { inWords, type Things } from "./wording";

/** The rules that are offered in one click: those that suit the board, and that it does not have yet. */
export function commonRules(things: Things, existing: readonly Rule[]): NamedSentence[] {
  const done = doneColumn(things)?.id;
  const doing = things.columns.find(({ kind }) => kind === "doing")?.id;
  const offers: NamedSentence[] = [];
  if (done) {
    const finish = [{ type: "move" as const, column_id: done }];
    offers.push(
      {
        name: "Archive finished cards after 14 days",
        when: { type: "card.stayed", column_id: done, days: 14 },
        actions: [{ type: "archive" }],
      },
      { name: "Finish a card when its tasks are done", when: { type: "card.tasks_done" }, actions: finish },
      { name: "Finish a parent when its children are done", when: { type: "card.children_done" }, actions: finish },
    );
  }
  if (doing) {
    offers.push({
      name: "Assign whoever starts a card",
      when: { type: "card.moved", column_id: doing },
      filter: { assignee: ["none"] },
      actions: [{ type: "assign" }],
    });
  }
  offers.push({
    name: "Make a card urgent when it falls due",
    when: { type: "card.due" },
    actions: [{ type: "set_priority", priority: "urgent" }],
  });
  const taken = new Set(existing.flatMap((rule) => [rule.name, inWords(rule, things)]));
  return offers.filter((offer) => !taken.has(offer.name) && !taken.has(inWords(offer, things)));
}
