import { Paperclip } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { IconButton } from "@/ui/controls/Button";

/** An editor's button for choosing files. */
export function AttachTool({ onChoose }: { onChoose(files: File[]): void }) {
  return (
    <FileTrigger allowsMultiple onSelect={(chosen) => onChoose([...(chosen ?? [])])}>
      <IconButton icon={Paperclip} label="Insert a file" preventFocusOnPress />
    </FileTrigger>
  );
}
