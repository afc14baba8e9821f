import { useState } from "react";
import type { Account } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Radios } from "@/ui/controls/Radios";
import { Dialog } from "@/ui/overlays/Dialog";
import { toast } from "@/ui/overlays/toasts";
import { changePassword, rename } from "./own-account";
import { CurrentPassword, NewPassword } from "./PasswordFields";
import { startSignOn } from "./sign-on";

export interface AccountDialogProps {
  account: Account;
  onClose(): void;
}

export function NameDialog({ account, onClose }: AccountDialogProps) {
  return (
    <Dialog title="Change your name" onClose={onClose}>
      <Form submitLabel="Save" onSubmit={(field) => rename(field("name")).then(onClose)} onCancel={onClose}>
        <Field
          label="Name"
          name="name"
          defaultValue={account.name}
          autoComplete="name"
          maxLength={200}
          required
          autoFocus
        />
      </Form>
    </Dialog>
  );
}

const tokenFates = [
  { value: "revoke", name: "Revoke them", hint: "Best if someone else may know the old password." },
  { value: "keep", name: "Keep them", hint: "Your scripts go on working." },
] as const;

export function PasswordDialog({ account, onClose }: AccountDialogProps) {
  const [tokens, setTokens] = useState<"revoke" | "keep">("revoke");

  async function save(field: (name: string) => string) {
    await changePassword({
      current_password: field("current_password"),
      new_password: field("password"),
      keep_api_tokens: tokens === "keep",
    });
    toast({ title: "Your password is changed" });
    onClose();
  }

  return (
    <Dialog title="Change your password" onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <CurrentPassword email={account.email} />
        <NewPassword label="New password" />
        <Radios label="Your API tokens" options={tokenFates} value={tokens} onChange={setTokens} />
        <p className="faint">
          Calendar feeds go the same way as tokens. You stay signed in here, and are signed out everywhere else.
          {account.has_sign_on && " Single sign-on is disconnected, until you connect it again on this page."}
          {account.is_admin && " The invitations and reset links that you made stop working."}
        </p>
      </Form>
    </Dialog>
  );
}

export function ConnectDialog({ account: { email }, onClose }: AccountDialogProps) {
  const connect = (field: (name: string) => string) =>
    startSignOn({ connect: { email, password: field("current_password") } });
  return (
    <Dialog title="Connect single sign-on" onClose={onClose}>
      <Form submitLabel="Continue" onSubmit={connect} onCancel={onClose}>
        <p className="faint">
          Confirm your password, then sign in at the provider. That sign-on will open this account.
        </p>
        <CurrentPassword email={email} />
      </Form>
    </Dialog>
  );
}
