import { api, sentOnce } from "@/api/client";
import { unwrap } from "@/api/problem";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";

interface Props {
  onFetched(file: File): Promise<void>;
  onCancel(): void;
}

/** Planka has no export, so the server makes one, which is then imported like any other file. */
export function PlankaForm({ onFetched, onCancel }: Props) {
  async function fetchBoard(field: (name: string) => string) {
    const [username, secret] = [field("username").trim(), field("secret")];
    const login = username ? { username, password: secret } : { api_key: secret.trim() };
    const body = { address: field("address").trim(), ...login };
    const board = await unwrap(api.POST("/api/v1/imports/planka", { body, parseAs: "blob", ...sentOnce }));
    await onFetched(new File([board], "Planka.zip"));
  }
  return (
    <Form submitLabel="Fetch board" onSubmit={fetchBoard} onCancel={onCancel}>
      <Field
        label="Board’s address"
        name="address"
        type="url"
        placeholder="https://planka.example.com/boards/…"
        required
      />
      <Field label="Username or email" name="username" autoComplete="off" hint="Leave it empty to use an API key." />
      <Field
        label="Password or API key"
        name="secret"
        type="password"
        autoComplete="off"
        hint="Used once to read the board, and not stored. You will see a preview next."
        required
      />
    </Form>
  );
}
