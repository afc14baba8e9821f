import { useState } from "react";
import type { Account } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Avatar } from "@/ui/display/Avatar";
import { counted, formatMoment } from "@/ui/display/format";
import { Row } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { SecretDialog } from "@/ui/overlays/SecretDialog";
import { toast } from "@/ui/overlays/toasts";
import { createResetLink, editAccount, handOverBoards } from "./accounts";
import { PeopleSearch } from "./PeopleSearch";

export interface PersonDialogProps {
  account: Account;
  onClose(): void;
}

export function ResetDialog({ account: { id, name }, onClose }: PersonDialogProps) {
  async function create() {
    const { url, expires_at } = await createResetLink(id);
    const note = `It works once, until ${formatMoment(expires_at)}, and is not shown again.`;
    return { label: "Reset link", value: url, note };
  }

  return (
    <SecretDialog title={`Reset sign-in for ${name}`} submitLabel="Create link" onCreate={create} onClose={onClose}>
      <p className="faint">
        Whoever opens the link chooses a new way to sign in to this account, which ends the old ways and revokes its API
        tokens. Until then, nothing changes.
      </p>
    </SecretDialog>
  );
}

export function AddressDialog({ account: { id, name, email }, onClose }: PersonDialogProps) {
  const save = (field: (name: string) => string) => editAccount(id, { email: field("email") }).then(onClose);
  return (
    <Dialog title={`Email address of ${name}`} onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <Field label="Email" name="email" type="email" defaultValue={email} autoComplete="off" required autoFocus />
      </Form>
    </Dialog>
  );
}

export function HandoverDialog({ account, onClose }: PersonDialogProps) {
  const [newOwner, setNewOwner] = useState<Account>();
  const boards = counted(account.boards_owned_alone, "board");

  async function handOver({ id, name }: Account) {
    await handOverBoards(account.id, id);
    toast({ title: `Handed ${boards} over to ${name}` });
    onClose();
  }

  return (
    <Dialog title={`Hand over the boards of ${account.name}`} onClose={onClose}>
      {newOwner ? (
        <Form submitLabel="Hand over" onSubmit={() => handOver(newOwner)} onCancel={() => setNewOwner(undefined)}>
          <p>
            {newOwner.name} becomes an owner of {boards}, and can read everything there, on private boards too.
          </p>
        </Form>
      ) : (
        <PeopleSearch title="New owner" level={3}>
          {(person) => (
            <Row
              key={person.id}
              mark={<Avatar id={person.id} name={person.name} picture={person.picture_id} />}
              name={person.name}
              detail={person.email}
            >
              {person.deactivated_at || person.is_guest ? (
                <span className="account-status">{person.deactivated_at ? "Deactivated" : "Guest"}</span>
              ) : (
                <Button aria-label={`Choose ${person.name}`} onPress={() => setNewOwner(person)}>
                  Choose
                </Button>
              )}
            </Row>
          )}
        </PeopleSearch>
      )}
    </Dialog>
  );
}
