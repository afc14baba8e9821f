import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, useState } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { toast } from "@/ui/overlays/toasts";
import "./inline-input.css";

interface Props extends Pick<ComponentProps<"input">, "placeholder" | "inputMode" | "maxLength"> {
  label: string;
  value: string;
  /** The title of the toast that says why a save failed. */
  failure: string;
  onSave(text: string): Promise<unknown>;
}

/** A value that is edited where it is shown. Enter or leaving saves it, Escape gives up, and a refused one stays. */
export function InlineInput({ label, value, failure, onSave, ...input }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const save = useMutation({
    mutationFn: (text: string) => onSave(text.trim()),
    onSuccess: (_, sent) => setTyped((now) => (now === sent ? null : now)),
    onError: (error) => toast({ tone: "danger", title: failure, detail: error.message }),
  });
  const sentAlready = typed === save.variables && (save.isPending || save.isError);

  function finish() {
    if (typed?.trim() === value && !save.isPending) setTyped(null);
    else if (typed !== null) save.mutate(typed);
  }

  return (
    <input
      {...input}
      className="inline-input"
      aria-label={label}
      aria-invalid={sentAlready && save.isError}
      autoComplete="off"
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onFocus={(event) => event.target.select()}
      onBlur={() => !sentAlready && finish()}
      onKeyDown={(event) => {
        if (pressed(event, "Enter") && !(sentAlready && save.isPending)) finish();
        if (pressed(event, "Escape") && typed !== null) {
          event.stopPropagation();
          setTyped(null);
        }
      }}
    />
  );
}
