import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { toast } from "@/ui/overlays/toasts";
import { useReturnFocus } from "@/ui/overlays/use-return-focus";

interface Props {
  label: string;
  name?: string;
  onSave(name: string): Promise<unknown>;
  onClose(): void;
}

/** Edits a name in place. Enter or leaving saves it, Escape gives up, and a refused name stays in the field. */
export function NameInput({ label, name = "", onSave, onClose }: Props) {
  const input = useRef<HTMLInputElement>(null);
  useReturnFocus(input, "button");
  const save = useMutation({
    mutationFn: onSave,
    onSuccess: onClose,
    onError: (error) => toast({ tone: "danger", title: "The name was not saved", detail: error.message }),
  });

  useEffect(() => {
    // A menu that opened this field hands the focus back to its button first.
    const frame = requestAnimationFrame(() => {
      input.current?.focus();
      input.current?.select();
    });
    return () => cancelAnimationFrame(frame);
  }, []);

  function finish(typed: string) {
    if (save.isPending || save.isSuccess) return;
    if (typed.trim() === "" || typed.trim() === name) onClose();
    else save.mutate(typed.trim());
  }

  return (
    <input
      ref={input}
      className="input name-input"
      aria-label={label}
      placeholder={label}
      defaultValue={name}
      readOnly={save.isPending}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={(event) => {
        if (pressed(event, "Enter")) {
          // Or it would also press the button that gets the focus back.
          event.preventDefault();
          finish(event.currentTarget.value);
        }
        if (pressed(event, "Escape")) {
          event.currentTarget.value = name;
          onClose();
        }
      }}
    />
  );
}
