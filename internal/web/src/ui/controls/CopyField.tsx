import { Copy } from "lucide-react";
import { attempt, toast } from "@/ui/overlays/toasts";
import { Button } from "./Button";

interface Props {
  label: string;
  value: string;
  autoFocus?: boolean;
  onCopied?(): void;
}

export function CopyField({ label, value, onCopied, ...input }: Props) {
  async function copy() {
    await navigator.clipboard.writeText(value).catch(() => {
      throw new Error("The browser did not allow it. Select the text, and copy that.");
    });
    toast({ title: "Copied" });
    onCopied?.();
  }

  return (
    <div className="copy-field">
      <input
        {...input}
        className="input"
        aria-label={label}
        value={value}
        readOnly
        onFocus={(event) => event.target.select()}
        onCopy={onCopied}
      />
      {/* Browsers offer no clipboard over plain HTTP; there, selecting the field has to do. */}
      {isSecureContext && (
        <Button icon={Copy} onPress={() => attempt("Nothing was copied", copy)}>
          Copy
        </Button>
      )}
    </div>
  );
}
