import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect } from "react";
import { useShallow } from "zustand/react/shallow";
import { attachmentsQuery, type FileOwner, fileWrites, mentionedFileQuery } from "./attachments";
import { onUploadEnd, outcomeOf } from "./placeholders";
import { isFor, useUploads } from "./upload-store";
import { upload } from "./uploads";

/** A card's or a note's files and uploads, live, with what can be done to them. */
export function useFiles(owner: FileOwner) {
  const query = useQuery(attachmentsQuery(owner));
  const uploads = useUploads(useShallow(({ uploads }) => uploads.filter((upload) => isFor(upload, owner))));

  const { kind, id, boardId, name } = owner;
  useLayoutEffect(() => {
    const shown = { kind, id, boardId, name };
    useUploads.setState(({ onScreen }) => ({ onScreen: [...onScreen, shown] }));
    return () => useUploads.setState(({ onScreen }) => ({ onScreen: onScreen.filter((other) => other !== shown) }));
  }, [kind, id, boardId, name]);

  return {
    list: query.data ?? (query.isError ? [] : undefined),
    uploads,
    upload: (file: File, forComment?: boolean) => upload(owner, file, forComment),
    onUploadEnd,
    outcomeOf,
    lookUp: (id: number) => mentionedFileQuery(owner, id),
    ...fileWrites(owner),
  };
}
