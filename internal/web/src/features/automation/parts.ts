import type { Action, Trigger } from "./rules";
import type { Things } from "./wording";

/** An entry in the menu of triggers or of actions. It has no `fresh` part while the board has nothing that it could name. */
export interface Kind<Part extends { type: string }> {
  value: Part["type"];
  name: string;
  fresh?: Part;
}

export const doneColumn = ({ columns }: Things) => columns.find(({ kind }) => kind === "done");

export const assignable = ({ members }: Things) => members.filter(({ deactivated }) => !deactivated);

function kind<Part extends { type: string }>(name: string, part: Part, possible = true): Kind<Part> {
  return { value: part.type, name, fresh: possible ? part : undefined };
}

export function triggerKinds(things: Things): Kind<Trigger>[] {
  const column_id = (doneColumn(things) ?? things.columns[0])?.id;
  const [label, field] = [things.labels[0], things.fields[0]];
  return [
    kind<Trigger>("moves to", { type: "card.moved", column_id }),
    kind<Trigger>("is created in", { type: "card.created" }),
    kind<Trigger>("sits in", { type: "card.stayed", column_id, days: 14 }, Boolean(column_id)),
    kind<Trigger>("falls due", { type: "card.due" }),
    kind<Trigger>("gets the label", { type: "card.labeled", label_id: label?.id }, Boolean(label)),
    kind<Trigger>("gets the priority", { type: "card.priority_set", priority: "urgent" }),
    kind<Trigger>("gets a value for", { type: "card.field_set", field_id: field?.id }, Boolean(field)),
    kind<Trigger>("has all its tasks done", { type: "card.tasks_done" }),
    kind<Trigger>("has all its children done", { type: "card.children_done" }),
  ];
}

export function actionKinds(things: Things): Kind<Action>[] {
  const column = doneColumn(things) ?? things.columns[0];
  const [label, template] = [things.labels[0], things.templates[0]];
  const field = things.fields.find(({ type }) => type !== "date");
  return [
    kind<Action>("move it to", { type: "move", column_id: column?.id }, Boolean(column)),
    kind<Action>("assign", { type: "assign", user_id: assignable(things)[0]?.id }),
    kind<Action>("unassign", { type: "unassign" }),
    kind<Action>("add the label", { type: "label", label_id: label?.id }, Boolean(label)),
    kind<Action>("remove the label", { type: "unlabel", label_id: label?.id }, Boolean(label)),
    kind<Action>("set the priority to", { type: "set_priority", priority: "high" }),
    kind<Action>("set a date:", { type: "set_date", date: "due_date", days: 7 }),
    kind<Action>("set the field", { type: "set_field", field_id: field?.id }, Boolean(field)),
    kind<Action>("add a comment", { type: "comment", body: "" }),
    kind<Action>("add the checklist of", { type: "add_checklist", template_id: template?.id }, Boolean(template)),
    kind<Action>("archive it", { type: "archive" }),
  ];
}
