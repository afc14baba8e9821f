import { Eye, EyeOff, Trash2, X } from "lucide-react";
import { useDraft } from "@/api/drafts";
import { addOption, countUse, editField, type Removable, remove, renameOption, restore } from "@/api/fields";
import { enqueueWrite } from "@/api/live/queue";
import type { CustomField, FieldOption } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { InlineInput } from "@/ui/controls/InlineInput";
import { typeNames } from "@/ui/display/field-types";
import { counted } from "@/ui/display/format";
import { confirmThen } from "@/ui/overlays/confirm";
import { attempt } from "@/ui/overlays/toasts";
import { offerUndo } from "@/ui/overlays/undo";

export function FieldRow({ field }: { field: CustomField }) {
  const { id, board_id: boardId, name, on_face } = field;
  const draft = useDraft<string>(`field.${id}.name`);
  return (
    <li className="row field-row">
      <div>
        <InlineInput
          label={`Name of ${name}`}
          value={name}
          maxLength={200}
          draft={draft}
          failure="The field was not renamed"
          onSave={async (name) => name && editField(boardId, id, { name })}
        />
        <small className="faint">{typeNames[field.type]}</small>
        <IconButton
          icon={on_face ? Eye : EyeOff}
          label={`Show ${name} on the board`}
          aria-pressed={on_face}
          onPress={() => attempt("The field was not changed", () => editField(boardId, id, { on_face: !on_face }))}
        />
        <IconButton
          icon={Trash2}
          label={`Remove ${name}`}
          onPress={() => askToRemove({ boardId, kind: "field", id }, name)}
        />
      </div>
      {field.type.endsWith("select") && <Options field={field} />}
    </li>
  );
}

function Options({ field }: { field: CustomField }) {
  const draft = useDraft<string>(`field.${field.id}.option`);
  // The input does not wait for the answer, so it is empty when the next name is typed.
  function add(name: string) {
    const send = () => addOption(field.board_id, field.id, name);
    attempt(`The option “${name}” was not added`, () => enqueueWrite(field.board_id, send));
  }
  return (
    <ul aria-label={`Options of ${field.name}`}>
      {field.options.map((option) => (
        <OptionRow key={option.id} boardId={field.board_id} option={option} />
      ))}
      <li>
        <InlineInput
          label={`Add an option to ${field.name}`}
          placeholder="Add an option"
          value=""
          maxLength={200}
          draft={draft}
          failure="The option was not added"
          onSave={async (name) => add(name)}
        />
      </li>
    </ul>
  );
}

function OptionRow({ boardId, option: { id, name } }: { boardId: number; option: FieldOption }) {
  const draft = useDraft<string>(`option.${id}.name`);
  return (
    <li>
      <InlineInput
        label={`Name of ${name}`}
        value={name}
        maxLength={200}
        draft={draft}
        failure="The option was not renamed"
        onSave={async (name) => name && renameOption(boardId, id, name)}
      />
      <IconButton
        icon={X}
        label={`Remove ${name}`}
        onPress={() => askToRemove({ boardId, kind: "option", id }, name)}
      />
    </li>
  );
}

/** Asks first only if cards would lose something. */
function askToRemove(item: Removable, name: string) {
  const action = () =>
    offerUndo({
      shownAtOnce: false,
      done: remove(item),
      reverse: () => restore(item),
      title: `${name} removed`,
      undone: `${name} restored`,
    });
  attempt(`${name} was not removed`, async () => {
    const { cards, more } = await countUse(item);
    if (cards === 0) return action();
    confirmThen({
      title: `Remove this ${item.kind}?`,
      consequence: `“${name}” will be taken off ${more ? "more than " : ""}${counted(cards, "card")}. Restoring the ${item.kind} puts it back.`,
      label: `Remove ${item.kind}`,
      action,
    });
  });
}
