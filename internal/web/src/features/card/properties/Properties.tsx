import { ChevronDown, ChevronUp, Settings2 } from "lucide-react";
import { useState } from "react";
import type { Board, CardDetail } from "@/api/types";
import { FieldsDialog } from "@/features/card/fields/FieldsDialog";
import { NamedCards } from "@/features/card/relations/NamedCards";
import { Button, IconButton } from "@/ui/controls/Button";
import { textsOf } from "@/ui/display/field-value";
import { formatDay } from "@/ui/display/format";
import { Moment } from "@/ui/display/Moment";
import { Deferred } from "@/ui/layout/Deferred";
import { Assignees } from "./Assignees";
import { Blocked } from "./Blocked";
import { ColumnValue } from "./ColumnValue";
import { CustomValue } from "./CustomValue";
import { Due } from "./Due";
import { Estimate } from "./Estimate";
import { Labels } from "./Labels";
import { LinkedIssue } from "./LinkedIssue";
import { Parent } from "./Parent";
import { Priority } from "./Priority";
import { Property } from "./Property";
import { Start } from "./Start";
import { useOptionalRows } from "./use-optional-rows";
import { Watching } from "./Watching";

export function Properties({ board, card, editable }: { board: Board; card: CardDetail; editable: boolean }) {
  const creator = board.members.find(({ id }) => id === card.created_by)?.name ?? card.created_by_name;
  const field = { board, card, editable };
  const optional = useOptionalRows([...Object.keys(card.fields), ...(card.start_date ? ["start"] : [])]);
  const [managing, setManaging] = useState(false);

  return (
    <dl className="card-properties">
      <Property name="Column">
        <ColumnValue {...field} />
      </Property>
      <Property name="Assignees">
        <Assignees {...field} />
      </Property>
      <Property name="Labels">
        <Labels {...field} />
      </Property>
      {(editable || card.priority) && (
        <Property name="Priority">
          <Priority {...field} />
        </Property>
      )}
      {optional.shows("start") && (
        <Property name="Start">
          <Start {...field} />
        </Property>
      )}
      <Property name="Due">
        <Due {...field} />
      </Property>
      <Property name="Estimate">
        <Estimate {...field} />
      </Property>
      <Property name="Blocked">
        <Blocked {...field} />
      </Property>
      <Property name="Parent">
        <Parent {...field} />
      </Property>
      {board.fields
        .filter(({ id }) => optional.shows(String(id)))
        .map((custom) => (
          <Property
            key={custom.id}
            name={custom.name}
            below={
              (custom.type === "text" || custom.type === "url") && (
                <NamedCards text={textsOf(card.fields[custom.id]).join()} />
              )
            }
          >
            <CustomValue {...field} field={custom} />
          </Property>
        ))}
      {editable && (
        <Property name="Fields">
          <Button
            variant="ghost"
            className="card-value"
            aria-label={optional.expanded ? "Hide empty fields" : "Show empty fields"}
            onPress={optional.toggle}
          >
            <span className="faint">{optional.expanded ? "Hide empty" : "Show empty"}</span>
            {optional.expanded ? <ChevronUp className="faint" /> : <ChevronDown className="faint" />}
          </Button>
          <IconButton icon={Settings2} label="Edit the board’s fields" onPress={() => setManaging(true)} />
          {managing && <FieldsDialog board={board} onClose={() => setManaging(false)} />}
        </Property>
      )}
      <Property name="Inbox">
        <Watching card={card} />
      </Property>
      <Deferred>
        <LinkedIssue cardId={card.id} />
      </Deferred>
      <Property name="Created">
        <span className="card-fact">
          {formatDay(card.created_at)}
          {creator && ` by ${creator}`}
        </span>
      </Property>
      <Property name="Updated">
        <span className="card-fact">
          <Moment at={card.updated_at} />
        </span>
      </Property>
      {card.old_key && card.old_key !== card.key && (
        <Property name="Old key">
          <span className="card-fact">{card.old_key}</span>
        </Property>
      )}
    </dl>
  );
}
