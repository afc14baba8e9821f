import { editCard } from "@/api/cards";
import type { Card } from "@/api/types";
import { type FieldProps, useField } from "@/features/card/use-field";
import { PriorityMark, priorities } from "@/ui/display/Priority";
import { Menu, MenuChoice } from "@/ui/overlays/Menu";
import { Value, ValueButton } from "./Property";

const options = [
  ...priorities.map(({ value, name, icon: Icon }) => ({ value, name, mark: <Icon /> })),
  { value: "none", name: "No priority" } as const,
];

export function Priority({ card, editable }: FieldProps<Card>) {
  const [priority, change] = useField(card, "priority", "The priority was not changed");
  const chosen = priorities.find(({ value }) => value === priority);
  const shown = chosen && <PriorityMark priority={priority} />;
  if (!editable) return <Value>{shown}</Value>;

  const trigger = (
    <ValueButton name="Priority" words={chosen?.name} prompt="Set a priority">
      {shown}
    </ValueButton>
  );
  return (
    <Menu trigger={trigger} placement="bottom start">
      <MenuChoice
        label="Priority"
        options={options}
        value={chosen?.value ?? "none"}
        onChange={(value) => {
          const priority = value === "none" ? null : value;
          change(
            () => priority,
            () => editCard(card.id, { priority }),
          );
        }}
      />
    </Menu>
  );
}
