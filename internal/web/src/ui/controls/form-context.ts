import { createContext } from "react";

/** What is wrong with a form's fields: a sentence for each, by its name. */
export type FieldErrors = Readonly<Record<string, string>>;

export const FormContext = createContext<{
  errors: FieldErrors;
  /** For a control that fires no change event of its own. */
  noteEdit(): void;
}>({ errors: {}, noteEdit() {} });
