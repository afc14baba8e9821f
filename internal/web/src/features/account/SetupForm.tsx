import { useQuery } from "@tanstack/react-query";
import { CopyButton } from "@/ui/controls/CopyField";
import { Form } from "@/ui/controls/Form";
import { Loaded } from "@/ui/layout/states";
import { CodeField } from "./CodeField";
import { ConfirmationField, type Owner, readConfirmation } from "./ConfirmationField";
import { newKeyQuery, setSecondFactor } from "./second-factor";
import "./second-factor.css";

interface Props {
  owner: Owner;
  onDone(recoveryCodes: string[]): void;
  onCancel?(): void;
}

export function SetupForm({ owner, onDone, onCancel }: Props) {
  return (
    <Loaded query={useQuery(newKeyQuery)}>
      {({ key, url, qr_code }) => (
        <Form
          submitLabel="Turn on"
          onSubmit={(field) => setSecondFactor({ key, code: field("code"), ...readConfirmation(field) }).then(onDone)}
          onCancel={onCancel}
        >
          <p>
            Scan this with an authenticator app, <a href={url}>open it in one</a> on this device, or type in the key.
          </p>
          <img className="qr-code" src={qr_code} alt="QR code of the key" width={232} height={232} />
          <div className="copy-field">
            <output className="setup-key" aria-label="Key">
              {key.replace(/.{4}(?!$)/g, "$& ")}
            </output>
            <CopyButton value={key} />
          </div>
          <CodeField label="Code" hint="The six digits that the app then shows." />
          <ConfirmationField owner={owner} autoFocus={false} />
          <p className="faint">You stay signed in here, and are signed out everywhere else.</p>
        </Form>
      )}
    </Loaded>
  );
}
