import { use, useState } from "react";
import { createTemplate, editTemplate, type TemplateContent } from "@/api/card-templates";
import type { Board, CardTemplate } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { FormContext } from "@/ui/controls/form-context";
import { labelOptions, peopleOptions } from "@/ui/controls/Picker";
import { priorities } from "@/ui/display/Priority";
import { Dialog } from "@/ui/overlays/Dialog";
import { RichTextEditor } from "@/ui/rich-text/RichTextEditor";
import { Choice, Choices } from "./Choice";
import { TemplateValue } from "./TemplateValue";

type Changes = Partial<TemplateContent>;

interface Props {
  board: Board;
  /** Absent for a new one. */
  template?: CardTemplate;
  onSaved(): void;
  onClose(): void;
}

export function TemplateDialog({ board, template, onSaved, onClose }: Props) {
  // Only what was touched is sent, so that another editor's change to the rest stands.
  const [changes, setChanges] = useState<Changes>({});

  async function save(name: string) {
    await (template ? editTemplate(template, changes) : createTemplate(board.id, { ...changes, name }));
    onSaved();
  }

  return (
    <Dialog title={template ? "Edit template" : "New template"} shape="wide" onClose={onClose}>
      <Form submitLabel="Save" onSubmit={(field) => save(field("name").trim())} onCancel={onClose}>
        <Fields {...{ board, template, changes }} onChange={(part) => setChanges((all) => ({ ...all, ...part }))} />
      </Form>
    </Dialog>
  );
}

interface FieldsProps extends Pick<Props, "board" | "template"> {
  changes: Changes;
  onChange(part: Changes): void;
}

const numberIn = ({ value }: HTMLInputElement) => (value === "" ? null : Number(value));

function Fields({ board, template, changes, onChange }: FieldsProps) {
  const { noteEdit } = use(FormContext);
  const shown = { ...template, ...changes };
  const values = { ...template?.fields, ...changes.fields };
  return (
    <>
      <div className="routine-fields">
        <Field
          label="Name"
          name="name"
          autoComplete="off"
          required
          autoFocus
          maxLength={200}
          defaultValue={template?.name}
          onChange={({ target }) => onChange({ name: target.value.trim() })}
        />
        <Field
          label="Card title"
          name="title"
          hint="{date} becomes the card’s date."
          placeholder={shown.name}
          autoComplete="off"
          maxLength={1000}
          defaultValue={template?.title}
          onChange={({ target }) => onChange({ title: target.value.trim() })}
        />
      </div>
      <div className="template-text">
        <RichTextEditor
          label="Description"
          placeholder="The card’s description, or its checklist"
          mentions={board.members}
          value={shown.description ?? ""}
          onChange={(description) => {
            noteEdit();
            onChange({ description });
          }}
        />
      </div>
      <div className="routine-fields">
        <Choices
          label="Labels"
          options={labelOptions(board.labels)}
          value={shown.label_ids ?? []}
          onChange={(label_ids) => onChange({ label_ids })}
        />
        <Choices
          label="Assignees"
          options={peopleOptions(board.members.filter(({ deactivated }) => !deactivated))}
          value={shown.assignee_ids ?? []}
          onChange={(assignee_ids) => onChange({ assignee_ids })}
        />
        <Choice<string>
          label="Priority"
          options={[{ value: "", name: "None" }, ...priorities]}
          value={shown.priority ?? ""}
          onChange={(chosen) => onChange({ priority: priorities.find(({ value }) => value === chosen)?.value ?? null })}
        />
        <Field
          label="Estimate"
          name="estimate"
          type="number"
          min={0}
          max={1_000_000}
          step={0.01}
          defaultValue={template?.estimate ?? ""}
          onChange={({ target }) => onChange({ estimate: numberIn(target) })}
        />
        <Field
          label="Due after how many days"
          name="due_in_days"
          type="number"
          min={0}
          max={3650}
          placeholder="No due date"
          defaultValue={template?.due_in_days ?? ""}
          onChange={({ target }) => onChange({ due_in_days: numberIn(target) })}
        />
        {board.fields.map((field) => (
          <TemplateValue
            key={field.id}
            field={field}
            value={values[field.id]}
            onChange={(value) => onChange({ fields: { ...changes.fields, [field.id]: value } })}
          />
        ))}
      </div>
    </>
  );
}
