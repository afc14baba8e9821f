import { useRef } from "react";
import { useOnUnmount } from "@/ui/controls/use-on-unmount";
import { Notice } from "@/ui/display/Notice";
import { pressed } from "@/ui/keyboard/keys";
import { ClashView } from "./ClashView";
import { type EditableText, useSaveFailure } from "./editable-text";
import "./text.css";

interface Props {
  title: EditableText;
  /** Whose title it is, as in "WEB-12". */
  of: string;
  editable: boolean;
  level: 2 | 3;
}

/** A heading that is edited in place. Enter or leaving saves it. */
export function TitleField({ title, of, editable, level }: Props) {
  const { failure, watch } = useSaveFailure(`The title of ${of}`);
  const typedSinceSave = useRef(false);

  function finish() {
    const isOnItsWay = title.isSaving && !typedSinceSave.current;
    typedSinceSave.current = false;
    if (title.text.trim() === "") title.discard();
    else if (!title.clash && !isOnItsWay) watch(title.save());
  }
  useOnUnmount(() => typedSinceSave.current && finish());

  function type(text: string) {
    typedSinceSave.current = true;
    title.type(text.replace(/\s*\n\s*/g, " "));
  }

  const Heading = `h${level}` as const;
  if (!editable && !title.isUnsaved) return <Heading className="text-title">{title.text}</Heading>;

  return (
    <div className="text-part">
      <textarea
        className="text-area text-title"
        aria-label="Title"
        rows={1}
        readOnly={Boolean(title.clash)}
        value={title.text}
        onChange={(event) => type(event.target.value)}
        onBlur={finish}
        onKeyDown={(event) => {
          if (pressed(event, "Escape")) finish();
          if (!pressed(event, "Enter")) return;
          event.preventDefault();
          finish();
        }}
      />
      {title.clash ? (
        <ClashView
          key={title.clash.version}
          pieces={title.clash.pieces}
          busy={title.isSaving}
          onResolve={(text, setAside) => watch(title.resolve(text, setAside))}
        />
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
