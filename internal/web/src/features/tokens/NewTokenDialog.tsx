import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import type { Token } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { TickList } from "@/ui/controls/Picker";
import { Select } from "@/ui/controls/Select";
import { Row } from "@/ui/layout/Page";
import { optionsOf } from "@/ui/overlays/Menu";
import { SecretDialog } from "@/ui/overlays/SecretDialog";
import { createToken, scopeNames } from "./tokens";

const lifetimes = [
  { value: 30, name: "In 30 days" },
  { value: 90, name: "In 90 days" },
  { value: 365, name: "In a year" },
  { value: 0, name: "Never" },
];

const reachNames = { all: "All my boards", chosen: "Only chosen boards" };

export function NewTokenDialog({ onClose }: { onClose(): void }) {
  const [scope, setScope] = useState<Token["scope"]>("read");
  const [days, setDays] = useState(90);
  const [reach, setReach] = useState<keyof typeof reachNames>("all");
  const [chosen, setChosen] = useState<number[]>([]);
  const boards = useQuery(boardListQuery).data ?? [];

  async function create(field: (name: string) => string) {
    const expires_at = days ? new Date(Date.now() + days * 86_400_000).toISOString() : undefined;
    const board_ids = reach === "chosen" ? chosen : undefined;
    if (board_ids?.length === 0) throw new Error("Choose at least one board.");
    const value = await createToken({ name: field("name"), scope, expires_at, board_ids });
    return { label: "API token", value, note: "Copy it now: it is not shown again. Send it as a bearer token." };
  }

  return (
    <SecretDialog title="New API token" submitLabel="Create token" onCreate={create} onClose={onClose}>
      <Field
        label="Name"
        name="name"
        hint="What will use it. History shows this beside its changes."
        required
        maxLength={200}
        autoFocus
      />
      <ul className="rows">
        <Row name="Access">
          <Select label="Access" options={optionsOf(scopeNames)} value={scope} onChange={setScope} />
        </Row>
        <Row name="Expires">
          <Select label="Expires" options={lifetimes} value={days} onChange={setDays} />
        </Row>
        <Row name="Boards">
          <Select label="Boards" options={optionsOf(reachNames)} value={reach} onChange={setReach} />
        </Row>
      </ul>
      {reach === "chosen" && (
        <TickList
          label="Chosen boards"
          options={boards.map(({ id, name, archived_at }) => ({
            value: id,
            name,
            detail: archived_at ? "Archived" : undefined,
          }))}
          selected={chosen}
          onToggle={(id, ticked) => setChosen(ticked ? [...chosen, id] : chosen.filter((other) => other !== id))}
          empty="You are on no board yet."
        />
      )}
    </SecretDialog>
  );
}
