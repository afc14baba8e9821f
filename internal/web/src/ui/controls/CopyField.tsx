import { Copy } from "lucide-react";
import { attempt, toast } from "@/ui/overlays/toasts";
import { Button } from "./Button";

export function CopyField({ label, value }: { label: string; value: string }) {
  const copy = () => navigator.clipboard.writeText(value).then(() => toast({ title: "Copied" }));
  return (
    <div className="copy-field">
      <input className="input" aria-label={label} value={value} readOnly onFocus={(event) => event.target.select()} />
      {/* Browsers offer no clipboard over plain HTTP; there, selecting the field has to do. */}
      {isSecureContext && (
        <Button icon={Copy} onPress={() => attempt("Nothing was copied", copy)}>
          Copy
        </Button>
      )}
    </div>
  );
}
