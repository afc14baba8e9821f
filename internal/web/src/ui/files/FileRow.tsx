import { Download, Ellipsis, File, Image, ImageOff, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { IconButton } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { useAutoFocus } from "@/ui/controls/use-auto-focus";
import { formatDay } from "@/ui/display/format";
import { soughtProps } from "@/ui/layout/use-sought";
import { Dialog } from "@/ui/overlays/Dialog";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { offerUndo } from "@/ui/overlays/undo";
import { downloadUrl } from "./addresses";
import { type AttachedFile, type Files, isImage } from "./files";
import { formatSize } from "./format-size";
import { Thumbnail } from "./Thumbnail";

export interface FileRights {
  /** To rename and to remove. */
  change: boolean;
  cover: boolean;
}

interface Props {
  file: AttachedFile;
  files: Files & { view(id: number): void };
  rights: FileRights;
  sought: boolean;
  onRemoved(): void;
}

export function FileRow({ file, files, rights, sought, onRemoved }: Props) {
  const [renaming, setRenaming] = useState(false);
  const { id, name, is_cover } = file;
  const facts = [
    is_cover && "Cover",
    formatSize(file.size),
    file.created_by_name,
    formatDay(file.created_at),
    file.comment_id && "in a comment",
  ];

  const changeCover = () =>
    attempt("The cover was not changed", () => (is_cover ? files.removeCover() : files.setCover(id)));

  const remove = () =>
    attempt(`“${name}” was not removed`, () => {
      const done = files.remove(id).then(onRemoved);
      const reverse = () => done.then(() => files.restore(id));
      return offerUndo({ title: `“${name}” removed`, undone: `“${name}” restored`, shownAtOnce: false, done, reverse });
    });

  return (
    <li className="row file-row" {...(sought && soughtProps)}>
      <span className="file-mark">{isImage(file) ? <Thumbnail id={id} /> : <File />}</span>
      <div className="row-text">
        {isImage(file) ? (
          <button type="button" className="row-link" onClick={() => files.view(id)}>
            {name}
          </button>
        ) : (
          <a className="row-link" href={downloadUrl(id)} download>
            {name}
          </a>
        )}
        <small className="truncate">{facts.filter(Boolean).join(" · ")}</small>
      </div>
      <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>
        <MenuItem icon={Download} href={downloadUrl(id)} download={name}>
          Download
        </MenuItem>
        {rights.cover && isImage(file) && (
          <MenuItem icon={is_cover ? ImageOff : Image} onAction={changeCover}>
            {is_cover ? "Remove cover" : "Make cover"}
          </MenuItem>
        )}
        {rights.change && (
          <MenuItem icon={Pencil} onAction={() => setRenaming(true)}>
            Rename
          </MenuItem>
        )}
        {rights.change && (
          <MenuItem icon={Trash2} onAction={remove}>
            Remove
          </MenuItem>
        )}
      </Menu>
      {renaming && (
        <RenameDialog name={name} onRename={(name) => files.rename(id, name)} onClose={() => setRenaming(false)} />
      )}
    </li>
  );
}

function RenameDialog(props: { name: string; onRename(name: string): Promise<void>; onClose(): void }) {
  const { name, onRename, onClose } = props;
  const input = useAutoFocus();
  return (
    <Dialog title="Rename the file" onClose={onClose}>
      <Form submitLabel="Rename" onSubmit={(field) => onRename(field("name").trim()).then(onClose)} onCancel={onClose}>
        <Field
          ref={input}
          label="Name"
          name="name"
          defaultValue={name}
          autoComplete="off"
          required
          // Typing replaces the name and keeps its extension.
          onFocus={({ target }) => target.setSelectionRange(0, target.value.replace(/\.\w+$/, "").length)}
        />
      </Form>
    </Dialog>
  );
}
