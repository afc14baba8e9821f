import { useState } from "react";
import type { CodePrompt } from "@/api/code-prompt";
import { Button } from "@/ui/controls/Button";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "@/ui/overlays/Dialog";
import { CodeField } from "./CodeField";
import "./second-factor.css";

export function CodeDialog({ prompt: { submit, cancel } }: { prompt: CodePrompt }) {
  const [recovering, setRecovering] = useState(false);
  return (
    <Dialog title="Enter your code" sticky onClose={cancel}>
      <Form submitLabel="Verify" onSubmit={(field) => submit(field("code"))} onCancel={cancel}>
        {recovering ? (
          <CodeField key="recovery" label="Recovery code" hint="Each one works once." inputMode="text" autoFocus />
        ) : (
          <CodeField key="app" label="Code" hint="The six digits in your authenticator app." autoFocus />
        )}
        <Button variant="ghost" className="other-code" onPress={() => setRecovering(!recovering)}>
          {recovering ? "Use the authenticator app" : "Use a recovery code"}
        </Button>
      </Form>
    </Dialog>
  );
}
