import { shownAssignees } from "@/api/card-facts";
import { useUser } from "@/api/session";
import type { Card } from "@/api/types";
import { type FieldProps, useField } from "@/features/card/use-field";
import { Picker, peopleOptions } from "@/ui/controls/Picker";
import { Avatar } from "@/ui/display/Avatar";
import { Value, ValueButton } from "./Property";
import { setAssignee, toggled } from "./tags";

export function Assignees({ board, card, editable }: FieldProps<Card>) {
  const me = useUser().id;
  const [ids, change] = useField(card, "assignee_ids", "The assignees were not changed");
  const people = shownAssignees({ ...card, assignee_ids: ids }, board);
  const shown = people.map(({ id, name }) => (
    <span
      key={id ?? name}
      className="card-person"
      title={id ? undefined : "An imported name, which an owner can match under Members"}
    >
      <Avatar id={id} name={name} />
      <span className="truncate">{name}</span>
    </span>
  ));
  if (!editable) return <Value>{people.length > 0 && shown}</Value>;

  return (
    <Picker
      label="Assignees"
      trigger={
        <ValueButton name="Assignees" words={people.map(({ name }) => name).join(", ")} prompt="Assign">
          {shown}
        </ValueButton>
      }
      options={peopleOptions(board.members.toSorted((a, b) => Number(b.id === me) - Number(a.id === me)))}
      selected={ids}
      onToggle={(id, on) => change(toggled(id, on), () => setAssignee(card.id, id, on))}
    />
  );
}
