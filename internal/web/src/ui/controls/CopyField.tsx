import { Copy } from "lucide-react";
import { attempt, toast } from "@/ui/overlays/toasts";
import { Button } from "./Button";

interface Props {
  label: string;
  value: string;
  autoFocus?: boolean;
  onCopied?(): void;
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text).catch(() => {
    throw new Error("The browser did not allow it. Select the text, and copy that.");
  });
  toast({ title: "Copied" });
}

export function CopyButton({ value, onCopied }: Pick<Props, "value" | "onCopied">) {
  // Browsers offer no clipboard over plain HTTP; there, selecting the text has to do.
  if (!isSecureContext) return null;
  return (
    <Button icon={Copy} onPress={() => attempt("Nothing was copied", () => copyText(value).then(onCopied))}>
      Copy
    </Button>
  );
}

export function CopyField({ label, value, onCopied, ...input }: Props) {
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
      <CopyButton value={value} onCopied={onCopied} />
    </div>
  );
}
