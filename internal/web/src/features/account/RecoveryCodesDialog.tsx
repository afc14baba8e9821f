import { Download } from "lucide-react";
import { useState } from "react";
import { baseUrl } from "@/api/base";
import { Button } from "@/ui/controls/Button";
import { CopyButton } from "@/ui/controls/CopyField";
import { Dialog } from "@/ui/overlays/Dialog";
import { useRisk } from "@/ui/overlays/leave-guard";
import { saveFile } from "@/ui/save-file";
import "./second-factor.css";

interface Props {
  codes: string[];
  onClose(): void;
}

export function RecoveryCodesDialog(props: Props) {
  return (
    <Dialog title="Save your recovery codes" sticky onClose={props.onClose}>
      <Codes {...props} />
    </Dialog>
  );
}

function Codes({ codes, onClose }: Props) {
  const [saved, setSaved] = useState(false);
  useRisk(saved ? undefined : "secret");
  const text = `Recovery codes for ${baseUrl}\n\n${codes.join("\n")}\n`;

  function download() {
    saveFile("laneway-recovery-codes.txt", new Blob([text], { type: "text/plain" }));
    setSaved(true);
  }

  return (
    <>
      <p>
        If you lose your phone, each of these signs you in once. Keep them somewhere else: they are not shown again.
      </p>
      <ul className="recovery-codes" aria-label="Recovery codes" onCopy={() => setSaved(true)}>
        {codes.map((code) => (
          <li key={code}>{code}</li>
        ))}
      </ul>
      <div className="actions">
        <Button icon={Download} autoFocus onPress={download}>
          Download
        </Button>
        <CopyButton value={text} onCopied={() => setSaved(true)} />
        {/* The rest of a double click on the form's button must not press this. */}
        <Button variant="primary" onClick={(event) => event.detail < 2 && onClose()}>
          Done
        </Button>
      </div>
    </>
  );
}
