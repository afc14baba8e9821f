import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Notice } from "@/ui/display/Notice";
import { useRisk } from "@/ui/overlays/leave-guard";
import { Button } from "./Button";
import { type FieldErrors, FormContext } from "./form-context";

interface Props {
  submitLabel: string;
  danger?: boolean;
  /**
   * Gets a reader of the named fields. If it fails, the form shows why and keeps what was typed. An error whose
   * `fields` name some of them is shown at those.
   */
  onSubmit(field: (name: string) => string): Promise<unknown>;
  /** Cancelling is deliberate, so it does not ask about unsaved input. */
  onCancel?(): void;
  children: ReactNode;
}

export function Form({ submitLabel, danger, onSubmit, onCancel, children }: Props) {
  const [edited, setEdited] = useState(false);
  const [errors, setErrors] = useState<FieldErrors>({});
  const submit = useMutation({
    mutationFn(form: HTMLFormElement) {
      const data = new FormData(form);
      return onSubmit((name) => String(data.get(name) ?? ""));
    },
    onSuccess: () => setEdited(false),
    onError: (error: Error & { fields?: FieldErrors }, form) => showAtFields(form, error.fields ?? {}),
    // The fields may hold a password.
    gcTime: 0,
  });
  useRisk(submit.isPending ? "answer" : edited ? "input" : undefined);

  /** Returns whether the form has any of those fields. */
  function showAtFields(form: HTMLFormElement, found: FieldErrors): boolean {
    const first = inputsOf(form).find(({ name }) => found[name]);
    setErrors(first ? found : {});
    first?.focus();
    return first !== undefined;
  }

  function noteEdit() {
    setEdited(true);
    setErrors({});
    if (submit.isError) submit.reset();
  }

  return (
    <form
      className="form"
      onChange={noteEdit}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        if (!submit.isPending && !showAtFields(form, blankFields(form))) submit.mutate(form);
      }}
    >
      <FormContext value={{ errors, noteEdit }}>{children}</FormContext>
      {submit.error && Object.keys(errors).length === 0 && <Notice tone="danger">{submit.error.message}</Notice>}
      <div className="actions">
        {onCancel && <Button onPress={onCancel}>Cancel</Button>}
        <Button type="submit" variant={danger ? "danger" : "primary"} busy={submit.isPending}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}

const inputsOf = (form: HTMLFormElement) => [...form.querySelectorAll<HTMLInputElement>(".field > input")];

/** The browser's own `required` lets spaces pass. */
function blankFields(form: HTMLFormElement): FieldErrors {
  const blank = inputsOf(form).filter(({ required, type, value }) => required && type === "text" && !value.trim());
  return Object.fromEntries(
    blank.map(({ name, labels }) => [name, `The ${labels?.[0]?.textContent?.toLowerCase()} cannot be blank.`]),
  );
}
