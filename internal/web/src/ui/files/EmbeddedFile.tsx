import { skipToken, useQuery } from "@tanstack/react-query";
import { CircleAlert, FileX, ImageOff, Paperclip, Upload } from "lucide-react";
import { type CSSProperties, use, useState } from "react";
import { contentUrl, downloadUrl, idIn, thumbnailUrl } from "./addresses";
import { FileChip } from "./FileChip";
import { type AttachedFile, FilesContext, isImage } from "./files";
import "./files.css";

export interface FileMention {
  address: string;
  label: string;
  /** Written as an image, and not as a link. */
  asImage: boolean;
}

/** Up to here an image is drawn from the file itself, which is sharper than its thumbnail and may move. */
const mostBytesInFull = 2 ** 20;

/** A file where a text mentions it. In an editor a click selects it, so it is `inert` there. */
export function EmbeddedFile({ address, label, asImage, inert }: FileMention & { inert?: boolean }) {
  const files = use(FilesContext);
  const upload = files?.uploads.find((upload) => upload.address === address);
  const id = idIn(address) ?? files?.outcomeOf(address)?.id;
  const listed = files?.list?.find((file) => file.id === id);
  const other = useQuery<AttachedFile | null>(
    id && files?.list && !listed ? files.lookUp(id) : { queryKey: ["no file"], queryFn: skipToken },
  );
  const file = listed ?? other.data;
  const [broken, setBroken] = useState<string[]>([]);
  const name = label || file?.name || "File";

  if (upload?.failure) return <FileChip icon={CircleAlert} tone="danger" name={name} state="not uploaded" />;
  if (upload) return <FileChip icon={Upload} name={name} state={`${upload.percent}%`} />;
  if (!id) return <FileChip icon={CircleAlert} tone="danger" name={name} state="not uploaded" />;
  if (!files || file === null || other.isError)
    return <FileChip icon={asImage ? ImageOff : FileX} tone="gone" name={name} state="not available" />;
  if (!file) return <FileChip icon={Paperclip} name={name} />;

  // An image that the server cannot resize has no thumbnail.
  const sources = file.size > mostBytesInFull ? [thumbnailUrl(id), contentUrl(id)] : [contentUrl(id)];
  const source = sources.find((url) => !broken.includes(url));
  if (!asImage || !isImage(file) || !source) {
    const chip = <FileChip icon={Paperclip} name={name} />;
    return inert ? (
      chip
    ) : (
      <a className="file-link" href={downloadUrl(id)} download>
        {chip}
      </a>
    );
  }

  const image = (
    <img src={source} alt={name} loading="lazy" draggable={false} onError={() => setBroken([...broken, source])} />
  );
  const box = {
    className: "embedded-image",
    style: { "--width": file.width, "--height": file.height } as CSSProperties,
  };
  if (inert) return <span {...box}>{image}</span>;
  return listed && !listed.draft ? (
    <button {...box} type="button" onClick={() => files.view(id)}>
      {image}
    </button>
  ) : (
    <a {...box} href={contentUrl(id)} target="_blank" rel="noreferrer">
      {image}
    </a>
  );
}

/** What an editor reads a mention back from, when it is copied and pasted. */
export const mentionAttributes = ({ address, label, asImage }: FileMention) => ({
  "data-file": address,
  "data-label": label,
  "data-image": String(asImage),
});
