import { useState } from "react";
import type { Token } from "@/api/types";
import { Field } from "@/ui/controls/Field";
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

export function NewTokenDialog({ onClose }: { onClose(): void }) {
  const [scope, setScope] = useState<Token["scope"]>("read");
  const [days, setDays] = useState(90);

  async function create(field: (name: string) => string) {
    const expires_at = days ? new Date(Date.now() + days * 86_400_000).toISOString() : undefined;
    const value = await createToken({ name: field("name"), scope, expires_at });
    return { label: "API token", value, note: "Copy it now: it is not shown again. Send it as a bearer token." };
  }

  return (
    <SecretDialog title="New API token" submitLabel="Create token" onCreate={create} onClose={onClose}>
      <Field label="Name" name="name" hint="What will use it" required maxLength={200} autoFocus />
      <ul className="rows">
        <Row name="Access">
          <Select label="Access" options={optionsOf(scopeNames)} value={scope} onChange={setScope} />
        </Row>
        <Row name="Expires">
          <Select label="Expires" options={lifetimes} value={days} onChange={setDays} />
        </Row>
      </ul>
    </SecretDialog>
  );
}
