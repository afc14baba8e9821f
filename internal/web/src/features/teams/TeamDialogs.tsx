import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useUser } from "@/api/session";
import type { Team } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "@/ui/overlays/Dialog";
import { createTeam, editTeam } from "./teams";

export function NewTeamDialog({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();

  async function create(field: (name: string) => string) {
    const team = await createTeam({ name: field("name").trim(), description: field("description").trim() });
    await navigate({ to: "/teams/$teamId", params: { teamId: team.id } });
  }

  return (
    <Dialog title="New team" onClose={onClose}>
      <Form submitLabel="Create team" onSubmit={create} onCancel={onClose}>
        <NameAndDescription />
        <p className="faint">You will be its maintainer. Everyone but guests can see who is on it.</p>
      </Form>
    </Dialog>
  );
}

export function EditTeamDialog({ team, onClose }: { team: Team; onClose(): void }) {
  const { is_admin } = useUser();
  const [opened] = useState(team);

  // Only what was edited is sent, so that someone else's change to another field stays.
  async function save(field: (name: string) => string) {
    const edited = (name: "name" | "handle" | "description" | "provider_group") =>
      field(name).trim() === (opened[name] ?? "") ? undefined : field(name).trim();
    const group = is_admin ? edited("provider_group") : undefined;
    await editTeam(team.id, {
      name: edited("name"),
      handle: edited("handle")?.replace(/^@/, "").toLowerCase(),
      description: edited("description"),
      provider_group: group === "" ? null : group,
    });
    onClose();
  }

  return (
    <Dialog title="Edit team" onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <NameAndDescription team={opened} />
        <Field
          label="Handle"
          name="handle"
          hint="What follows the @ in a mention. Mentions that are already written keep the old one."
          defaultValue={opened.handle}
          autoComplete="off"
          required
        />
        {is_admin && (
          <Field
            label="Single sign-on group"
            name="provider_group"
            hint="Optional. People in this group at your provider join the team when they sign on, and leave it with the group."
            defaultValue={opened.provider_group ?? ""}
            autoComplete="off"
          />
        )}
      </Form>
    </Dialog>
  );
}

function NameAndDescription({ team }: { team?: Team }) {
  return (
    <>
      <Field label="Name" name="name" defaultValue={team?.name} autoComplete="off" required autoFocus />
      <Field label="Description" name="description" defaultValue={team?.description} autoComplete="off" />
    </>
  );
}
