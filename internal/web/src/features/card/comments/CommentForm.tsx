import { use, useState } from "react";
import type { Mentionable } from "@/api/teams";
import { Button } from "@/ui/controls/Button";
import { FilesContext } from "@/ui/files/files";
import { UploadRow } from "@/ui/files/UploadRow";
import { RichTextEditor } from "@/ui/rich-text/RichTextEditor";
import { DraftState } from "@/ui/text/DraftState";
import type { Writing } from "./use-comment-editing";
import "@/ui/text/text.css";

interface Props {
  writing: Writing;
  label: string;
  submitLabel: string;
  members: Mentionable[];
  /** It takes the place of a field that may have had the focus. */
  replacesField?: boolean;
}

const isTypingElsewhere = () =>
  document.activeElement?.matches("input, textarea, [contenteditable]") && !document.activeElement.closest(".comment");

export function CommentForm({ writing, label, submitLabel, members, replacesField = false }: Props) {
  const [autoFocus] = useState(() => writing.wasJustOpened || (replacesField && !isTypingElsewhere()));
  const uploads = use(FilesContext)?.uploads.filter(({ address }) => writing.body.includes(address)) ?? [];
  return (
    <div className="text-part comment-form">
      <RichTextEditor
        label={label}
        placeholder="Write a comment. @ mentions someone."
        value={writing.body}
        onChange={writing.type}
        onSubmit={writing.submit}
        mentions={members}
        autoFocus={autoFocus}
        isComment
      />
      {uploads.length > 0 && (
        <ul className="rows" aria-label="Uploads">
          {uploads.map((upload) => (
            <UploadRow key={upload.address} upload={upload} />
          ))}
        </ul>
      )}
      <div className="actions">
        {writing.isUnsaved && <DraftState awaitsUploads={writing.awaitsUploads} />}
        <Button onPress={writing.discard}>{writing.isUnsaved ? "Discard" : "Cancel"}</Button>
        <Button variant="primary" busy={writing.isSending || !writing.body.trim()} onPress={writing.submit}>
          {submitLabel}
        </Button>
      </div>
    </div>
  );
}
