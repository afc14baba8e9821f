import { Paperclip } from "lucide-react";
import { use, useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { Button } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { RowSection } from "@/ui/layout/Page";
import { useSought } from "@/ui/layout/use-sought";
import { focusIsLost } from "@/ui/overlays/use-return-focus";
import { type FileRights, FileRow } from "./FileRow";
import { type AttachedFile, FilesContext } from "./files";
import { UploadRow } from "./UploadRow";

const mostUnasked = 6;

/** The files of the FileArea around it, latest first. With none, it is only the button that attaches one. */
export function FileSection({ editable, rightsTo }: { editable: boolean; rightsTo(file: AttachedFile): FileRights }) {
  const files = use(FilesContext);
  const section = useRef<HTMLDivElement>(null);
  const [showsAll, setShowsAll] = useState(false);
  const soughtId = useSought("file", (id) => files?.list?.some((file) => file.id === id) ?? false);
  if (!files) return null;

  const attached = files.list?.filter(({ draft }) => !draft).reverse() ?? [];
  const uploads = files.uploads.filter(({ forComment }) => !forComment).reverse();
  const isUsed = attached.length + uploads.length > 0;
  if (!isUsed && !editable) return null;
  const keepFocus = () => focusIsLost() && section.current?.focus({ preventScroll: true });

  return (
    <div ref={section} className="text-part file-section" tabIndex={-1}>
      {isUsed && (
        <RowSection title="Files" level={3}>
          {uploads.map((upload) => (
            <UploadRow key={upload.address} upload={upload} />
          ))}
          {attached
            .filter(({ id }, index) => showsAll || index < mostUnasked || id === soughtId)
            .map((file) => (
              <FileRow
                key={file.id}
                file={file}
                files={files}
                rights={rightsTo(file)}
                sought={file.id === soughtId}
                onRemoved={keepFocus}
              />
            ))}
        </RowSection>
      )}
      <div className="text-buttons">
        {editable && (
          <FileTrigger allowsMultiple onSelect={(chosen) => [...(chosen ?? [])].map((file) => files.upload(file))}>
            <Button variant="ghost" icon={Paperclip}>
              Attach a file
            </Button>
          </FileTrigger>
        )}
        {attached.length > mostUnasked && (
          <Button variant="ghost" onPress={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer files" : `Show all ${formatCount(attached.length)} files`}
          </Button>
        )}
      </div>
    </div>
  );
}
