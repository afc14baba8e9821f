import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { createField, removedFieldsQuery, restore } from "@/api/fields";
import type { Board, CustomField } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { typeNames } from "@/ui/display/field-types";
import { Row, RowSection } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { dismissUndoToast } from "@/ui/overlays/undo";
import { FieldRow } from "./FieldRow";
import "./fields.css";

export function FieldsDialog({ board, onClose }: { board: Board; onClose(): void }) {
  const [added, setAdded] = useState(0);
  return (
    <Dialog title={`Fields of ${board.name}`} onClose={onClose}>
      <div className="custom-fields">
        {board.fields.length > 0 && (
          <ul className="rows">
            {board.fields.map((field) => (
              <FieldRow key={field.id} field={field} />
            ))}
          </ul>
        )}
        <NewField key={added} boardId={board.id} autoFocus={added > 0} onAdded={() => setAdded(added + 1)} />
        <Removed boardId={board.id} />
      </div>
    </Dialog>
  );
}

function NewField({ boardId, autoFocus, onAdded }: { boardId: number; autoFocus: boolean; onAdded(): void }) {
  const [type, setType] = useState<CustomField["type"]>("text");
  return (
    <Form
      submitLabel="Add field"
      onSubmit={(field) => createField(boardId, { name: field("name").trim(), type }).then(onAdded)}
    >
      <div className="new-field">
        <Field
          label="Name of a new field"
          name="name"
          required
          maxLength={200}
          autoComplete="off"
          autoFocus={autoFocus}
        />
        <Select label="Type" variant="secondary" options={optionsOf(typeNames)} value={type} onChange={setType} />
      </div>
    </Form>
  );
}

function Removed({ boardId }: { boardId: number }) {
  const removed = useQuery(removedFieldsQuery(boardId)).data?.removed ?? [];
  if (removed.length === 0) return null;
  return (
    <RowSection title="Removed" level={3}>
      {removed.map(({ field_id, field_name, option_id, option_name }) => {
        const name = option_name ?? field_name;
        const item = { boardId, kind: option_id ? "option" : "field", id: option_id ?? field_id } as const;
        return (
          <Row key={item.kind + item.id} name={name} detail={option_name && `An option of ${field_name}`}>
            <Button
              aria-label={`Restore ${name}`}
              onPress={() => attempt(`${name} was not restored`, () => restore(item).then(dismissUndoToast))}
            >
              Restore
            </Button>
          </Row>
        );
      })}
    </RowSection>
  );
}
