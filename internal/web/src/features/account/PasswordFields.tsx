import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";

interface Props {
  submitLabel: string;
  onSubmit(credentials: { email: string; password: string }): Promise<unknown>;
}

export function CredentialsForm({ submitLabel, onSubmit }: Props) {
  return (
    <Form
      submitLabel={submitLabel}
      onSubmit={(field) => onSubmit({ email: field("email"), password: field("password") })}
    >
      <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <Field label="Password" name="password" type="password" autoComplete="current-password" required />
    </Form>
  );
}

export function NewPassword({ label, autoFocus }: { label: string; autoFocus?: boolean }) {
  return (
    <Field
      label={label}
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={8}
      maxLength={1000}
      hint="At least 8 characters."
      required
      autoFocus={autoFocus}
    />
  );
}

/** Tells a password manager whose password a form is about. */
export function PasswordOwner({ email }: { email: string }) {
  return <input hidden readOnly name="email" autoComplete="username" value={email} />;
}

export function CurrentPassword({ email, autoFocus = true }: { email: string; autoFocus?: boolean }) {
  return (
    <>
      <PasswordOwner email={email} />
      <Field
        label="Current password"
        name="current_password"
        type="password"
        autoComplete="current-password"
        required
        autoFocus={autoFocus}
      />
    </>
  );
}
