import type { Board } from "@/api/types";
import { textsOf } from "@/ui/display/field-value";
import { counted } from "@/ui/display/format";
import type { Action, Sentence, Trigger } from "./rules";

export interface Named {
  id: number;
  name: string;
}

/** What a rule can name. */
export type Things = Pick<Board, "columns" | "labels" | "members" | "fields"> & { templates: readonly Named[] };

const longestName = 200;

export const gone = "(gone)";
export const dateNames = { due_date: "the due date", start_date: "the start date" };

const nameOf = (among: readonly Named[], id?: number) => among.find((thing) => thing.id === id)?.name ?? gone;

export const valueInWords = (value: unknown) =>
  typeof value === "boolean" ? (value ? "ticked" : "not ticked") : textsOf(value).join(", ");

function triggerInWords(when: Trigger, { columns, labels, fields }: Things): string {
  const column = nameOf(columns, when.column_id);
  switch (when.type) {
    case "card.created":
      return when.column_id ? `is created in ${column}` : "is created";
    case "card.moved":
      return `moves to ${when.column_id ? column : "another column"}`;
    case "card.labeled":
      return when.label_id ? `gets the label ${nameOf(labels, when.label_id)}` : "gets a label";
    case "card.priority_set":
      return `gets ${when.priority ?? "a"} priority`;
    case "card.field_set":
      return `has ${nameOf(fields, when.field_id)} set${when.value === undefined ? "" : ` to ${valueInWords(when.value)}`}`;
    case "card.children_done":
      return "has all its children done";
    case "card.tasks_done":
      return "has all its tasks done";
    case "card.due":
      return "falls due";
    case "card.stayed":
      return `sits in ${column} for ${counted(when.days ?? 0, "day")}`;
  }
}

function actionInWords(action: Action, { columns, labels, members, fields, templates }: Things): string {
  const field = nameOf(fields, action.field_id);
  const setOrClear = (what: string, value?: string) => (value ? `set ${what} to ${value}` : `clear ${what}`);
  switch (action.type) {
    case "move":
      return `move it to ${nameOf(columns, action.column_id)}`;
    case "assign":
      return `assign ${action.user_id ? nameOf(members, action.user_id) : "whoever did it"}`;
    case "unassign":
      return `unassign ${action.user_id ? nameOf(members, action.user_id) : "everyone"}`;
    case "label":
      return `add the label ${nameOf(labels, action.label_id)}`;
    case "unlabel":
      return `remove the label ${nameOf(labels, action.label_id)}`;
    case "set_priority":
      return setOrClear("the priority", action.priority);
    case "set_field":
      return setOrClear(field, valueInWords(action.value));
    case "set_date":
      return setOrClear(
        action.date ? dateNames[action.date] : field,
        action.days === 0 ? "today" : action.days ? `today plus ${counted(action.days, "day")}` : undefined,
      );
    case "comment":
      return "add a comment";
    case "add_checklist":
      return `add the checklist of ${nameOf(templates, action.template_id)}`;
    case "archive":
      return "archive it";
  }
}

const listed = new Intl.ListFormat("en-GB");

export function inWords({ when, filter = {}, actions }: Sentence, things: Things): string {
  const condition = Object.values(filter).some(Boolean) ? " and passes a filter" : "";
  const done = listed.format(actions.map((action) => actionInWords(action, things)));
  return `When a card ${triggerInWords(when, things)}${condition}, ${done}`;
}

/** What a rule is called if nobody names it. */
export const defaultName = (sentence: Sentence, things: Things) =>
  [...inWords(sentence, things)].slice(0, longestName).join("");
