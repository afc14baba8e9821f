import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { Markdown } from "@/ui/markdown/Markdown";
import type { People } from "@/ui/markdown/mention-marks";
import { confirmThen } from "@/ui/overlays/confirm";
import { toast } from "@/ui/overlays/toasts";
import { RichTextEditor } from "@/ui/rich-text/RichTextEditor";
import { ClashView } from "./ClashView";
import { DraftState } from "./DraftState";
import { type EditableText, useSaveFailure } from "./editable-text";
import "./text.css";

interface Props {
  body: EditableText;
  /** The saved text, with the task ticks that are still being saved. */
  tasks: { shown: string; tick(offset: number, checked: boolean): Promise<unknown> };
  /** `whose` is as in "The description of WEB-12". */
  words: { label: string; whose: string; add: string; edit: string; none: string; placeholder: string };
  mentions: People;
  editable: boolean;
  startEditing?: boolean;
  /** More buttons, beside the one that edits. */
  children?: ReactNode;
}

/** Markdown that is read, ticked and edited in one place. */
export function BodyField({ body, tasks, words, mentions, editable, startEditing = false, children }: Props) {
  const [opened, setOpened] = useState<"by hand" | "before" | false>(
    startEditing ? "by hand" : body.isUnsaved && "before",
  );
  const [wasOpen, setWasOpen] = useState(false);
  const { failure, watch, clear } = useSaveFailure(words.whose);

  function close() {
    setOpened(false);
    setWasOpen(true);
    clear();
  }

  const tick = (offset: number, checked: boolean) =>
    tasks
      .tick(offset, checked)
      .catch(({ message }: Error) => toast({ tone: "danger", title: "The task was not changed", detail: message }));

  // Typed text stays in sight even if its owner was archived, or our role lowered, in the meantime.
  if (!(opened && editable) && !body.isUnsaved) {
    return (
      <div className="text-part">
        {tasks.shown && (
          <Markdown mentions={mentions} onTick={editable ? tick : undefined}>
            {tasks.shown}
          </Markdown>
        )}
        {!tasks.shown && !editable && <p className="faint">{words.none}</p>}
        <div className="text-buttons">
          {editable && (
            <Button variant="ghost" icon={Pencil} autoFocus={wasOpen} onPress={() => setOpened("by hand")}>
              {tasks.shown ? words.edit : words.add}
            </Button>
          )}
          {children}
        </div>
      </div>
    );
  }

  if (body.clash) {
    const back = () => {
      body.leaveClash();
      clear();
    };
    return (
      <ClashView
        key={body.clash.version}
        pieces={body.clash.pieces}
        busy={body.isSaving}
        onResolve={(text, setAside) => watch(body.resolve(text, setAside), close)}
        onBack={back}
      />
    );
  }

  function type(text: string) {
    // Typing that went on during a save keeps the editor open, even if it is undone.
    setOpened(opened || "before");
    body.type(text);
  }

  const save = () => body.isSaving || watch(body.save(), close);
  const discard = () =>
    confirmThen({
      title: "Discard your changes?",
      consequence: "What you typed since the last save will be lost.",
      label: "Discard changes",
      async action() {
        body.discard();
        close();
      },
    });

  return (
    <div className="text-part">
      <RichTextEditor
        label={words.label}
        placeholder={words.placeholder}
        mentions={mentions}
        autoFocus={opened === "by hand"}
        value={body.text}
        onChange={type}
        onSubmit={save}
      />
      {failure && body.isUnsaved && <Notice tone="danger">{failure}</Notice>}
      <div className="actions">
        {body.isUnsaved && <DraftState awaitsUploads={body.awaitsUploads} />}
        <Button onPress={body.isUnsaved ? discard : close}>{body.isUnsaved ? "Discard" : "Cancel"}</Button>
        <Button variant="primary" busy={body.isSaving} onPress={save}>
          Save
        </Button>
      </div>
    </div>
  );
}
