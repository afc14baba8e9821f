import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Notice } from "@/ui/display/Notice";
import { Button } from "./Button";

interface Props {
  submitLabel: string;
  danger?: boolean;
  /** Gets a reader of the named fields. If it fails, the form shows why and keeps what was typed. */
  onSubmit(field: (name: string) => string): Promise<unknown>;
  onCancel?(): void;
  children: ReactNode;
}

export function Form({ submitLabel, danger, onSubmit, onCancel, children }: Props) {
  const submit = useMutation({
    mutationFn: (data: FormData) => onSubmit((name) => String(data.get(name) ?? "")),
    // The fields may hold a password.
    gcTime: 0,
  });
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!submit.isPending) submit.mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      {submit.error && <Notice tone="danger">{submit.error.message}</Notice>}
      <div className="actions">
        {onCancel && <Button onPress={onCancel}>Cancel</Button>}
        <Button type="submit" variant={danger ? "danger" : "primary"} busy={submit.isPending}>
          {submitLabel}
        </Button>
      </div>
    </form>
  );
}
