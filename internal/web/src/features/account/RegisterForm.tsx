import { useRef } from "react";
import { register, signIn } from "@/api/session";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { NewPassword } from "./PasswordFields";

interface Props {
  invitation?: string;
  /** The address that the invitation is for. */
  email?: string | null;
  onSignedIn?(): Promise<void>;
}

export function RegisterForm({ invitation, email, onSignedIn }: Props) {
  // An invitation works once, so if only the sign-in fails, the next try must not register again.
  const registered = useRef(false);

  async function submit(field: (name: string) => string) {
    const credentials = { email: field("email"), password: field("password") };
    if (!registered.current) {
      await register({ ...credentials, name: field("name"), invitation });
      registered.current = true;
    }
    await signIn(credentials);
    await onSignedIn?.();
  }

  return (
    <Form submitLabel="Create account" onSubmit={submit}>
      <Field label="Name" name="name" autoComplete="name" required autoFocus />
      <Field
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        defaultValue={email ?? ""}
        readOnly={Boolean(email)}
        required
      />
      <NewPassword label="Password" />
    </Form>
  );
}
