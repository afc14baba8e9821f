import type { Account } from "@/api/types";
import { CodeField } from "./CodeField";
import { CurrentPassword } from "./PasswordFields";

export type Owner = Pick<Account, "email" | "has_password">;

/** Asks for the password or, of an account that has none, for a code. */
export function ConfirmationField({ owner, autoFocus }: { owner: Owner; autoFocus: boolean }) {
  if (owner.has_password) return <CurrentPassword email={owner.email} autoFocus={autoFocus} />;
  return (
    <CodeField label="Current code, or a recovery code" name="current_code" inputMode="text" autoFocus={autoFocus} />
  );
}

export const readConfirmation = (field: (name: string) => string) => ({
  password: field("current_password"),
  current_code: field("current_code"),
});
