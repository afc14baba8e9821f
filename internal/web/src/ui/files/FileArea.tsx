import { useSearch } from "@tanstack/react-router";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { OnTop } from "@/ui/overlays/OnTop";
import { useOverlayParam } from "@/ui/overlays/use-overlay-param";
import { listenForDrops } from "./file-drops";
import { type Files, FilesContext, isImage } from "./files";
import { filesIn } from "./transfer";
import { Viewer } from "./Viewer";
import "./files.css";

/** Surrounds a card or a note. Attaches what is pasted or dropped outside its editors, and has the viewer of its images. */
export function FileArea({ files, editable, children }: { files: Files; editable: boolean; children: ReactNode }) {
  const area = useRef<HTMLDivElement>(null);
  const view = useOverlayParam("file");
  const viewedId = useSearch({ strict: false, select: ({ file }) => file });
  const images = files.list?.filter((file) => isImage(file) && !file.draft) ?? [];
  const viewed = images.find(({ id }) => id === viewedId);

  // Left in the address, an image that was removed while on view would open again when it is restored.
  const lastViewedId = useRef<number>(undefined);
  useEffect(() => {
    if (viewed) lastViewedId.current = viewed.id;
    else if (viewedId !== undefined && viewedId === lastViewedId.current) view();
  }, [viewed, viewedId, view]);

  const attach = useEffectEvent((chosen: File[]) => {
    for (const file of chosen) files.upload(file);
  });

  useEffect(() => {
    if (!editable) return;
    const frame = area.current?.closest<HTMLElement>('[role="dialog"], main');
    function onPaste(event: ClipboardEvent) {
      const isCovered = area.current?.closest('[inert], [aria-hidden="true"]');
      const pasted = event.defaultPrevented || isCovered ? [] : filesIn(event.clipboardData);
      if (pasted.length > 0) event.preventDefault();
      attach(pasted);
    }
    document.addEventListener("paste", onPaste);
    const stopDrops = listenForDrops({
      targetOf: (element) => (frame?.contains(element) ? frame : null),
      onDrop: (data) => attach([...data.files]),
    });
    return () => {
      document.removeEventListener("paste", onPaste);
      stopDrops();
    };
  }, [editable]);

  return (
    <div ref={area} className="file-area">
      <FilesContext value={{ ...files, view }}>{children}</FilesContext>
      {viewed && (
        <OnTop>
          <Viewer images={images} image={viewed} onShow={(id) => view(id, { replace: true })} onClose={() => view()} />
        </OnTop>
      )}
    </div>
  );
}
