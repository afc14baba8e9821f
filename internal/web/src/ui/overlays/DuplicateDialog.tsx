import { useState } from "react";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "./Dialog";

interface Props {
  noun: "card" | "column" | "board";
  name: string;
  /** What the copy has, and lacks. */
  hint: string;
  /** What it can take along, if there is anything. */
  contents?: "cards" | "children";
  onDuplicate(name: string, withContents: boolean): Promise<unknown>;
  onClose(): void;
}

export function DuplicateDialog({ noun, name, hint, contents, onDuplicate, onClose }: Props) {
  const [withContents, setWithContents] = useState(false);
  return (
    <Dialog title={`Duplicate ${noun}`} onClose={onClose}>
      <Form
        submitLabel="Duplicate"
        onSubmit={(field) => onDuplicate(field("name").trim(), withContents).then(onClose)}
        onCancel={onClose}
      >
        <Field
          label={noun === "card" ? "Title" : "Name"}
          name="name"
          hint={hint}
          defaultValue={`${name} (copy)`}
          autoComplete="off"
          required
          autoFocus
          onFocus={({ target }) => target.select()}
        />
        {contents && <Checkbox label={`With its ${contents}`} checked={withContents} onChange={setWithContents} />}
      </Form>
    </Dialog>
  );
}
