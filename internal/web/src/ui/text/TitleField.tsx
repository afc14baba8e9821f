import { Notice } from "@/ui/display/Notice";
import { pressed } from "@/ui/keyboard/keys";
import { ClashView } from "./ClashView";
import { type EditableText, useSaveFailure } from "./editable-text";
import "./text.css";

interface Props {
  title: EditableText;
  /** Whose title it is, as in "#12". */
  of: string;
  editable: boolean;
  level: 2 | 3;
}

/** A heading that is edited in place. Enter or leaving saves it. */
export function TitleField({ title, of, editable, level }: Props) {
  const { failure, watch } = useSaveFailure(`The title of ${of}`);
  const Heading = `h${level}` as const;
  if (!editable && !title.isUnsaved) return <Heading className="text-title">{title.text}</Heading>;

  function finish() {
    if (title.text.trim() === "") title.discard();
    else if (!title.pieces) watch(title.save());
  }

  return (
    <div className="text-part">
      <textarea
        className="text-area text-title"
        aria-label="Title"
        rows={1}
        readOnly={Boolean(title.pieces)}
        value={title.text}
        onChange={(event) => title.type(event.target.value.replace(/\s*\n\s*/g, " "))}
        onBlur={finish}
        onKeyDown={(event) => {
          // Escape closes a dialog, and a field that leaves the page is never blurred.
          if (pressed(event, "Escape")) finish();
          if (!pressed(event, "Enter")) return;
          event.preventDefault();
          finish();
        }}
      />
      {title.pieces ? (
        <ClashView plain pieces={title.pieces} onSettle={(text) => watch(title.settle(text))} />
      ) : (
        title.isUnsaved && (
          <>
            <small className="faint">{title.isSaving ? "Saving…" : "Not saved yet. Enter saves."}</small>
            {failure && <Notice tone="danger">{failure}</Notice>}
          </>
        )
      )}
    </div>
  );
}
