/** What was typed for something that is gone. It takes the focus, so that more typing cannot press a button. */
export const UnsavedText = ({ text }: { text: string }) => (
  // biome-ignore lint/a11y/noAutofocus: it replaces the field that had the focus.
  <textarea autoFocus className="input text-area" aria-label="Unsaved text" readOnly value={text} />
);
