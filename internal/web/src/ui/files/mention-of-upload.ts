import type { FileMention } from "./EmbeddedFile";
import type { Upload } from "./files";

/** The file's type is only a guess. The server says whether it is an image once it has the bytes. */
export const mentionOfUpload = ({ name, type }: File, { address }: Upload): FileMention => ({
  address,
  label: name.replace(/\s+/g, " "),
  asImage: /^image\/(png|jpeg|gif|webp)$/.test(type),
});
