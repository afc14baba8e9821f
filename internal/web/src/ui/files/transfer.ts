import { parseHtml } from "@/ui/rich-text/paste/clean-html";

/** What browsers call any image from the clipboard. */
const unnamed = "image.png";

/**
 * The files that a paste or a drop is meant to bring. There are none if it is meant to bring text: word processors and
 * spreadsheets also put a picture of what was copied on the clipboard.
 */
export function filesIn(data: DataTransfer | null): File[] {
  const files = [...(data?.files ?? [])];
  if (!data || files.length === 0) return [];
  // A file manager's text is only the names or paths of its files.
  if (files.some(({ name }) => name !== unnamed)) return files;

  const page = parseHtml(data.getData("text/html"));
  const text = data.getData("text/plain").trim();
  const hasPlainText = text !== "" && !text.endsWith(unnamed) && !page.querySelector("img");
  return hasPlainText || page.textContent.trim() || page.querySelector("table") ? [] : files.map(withTime);
}

function withTime(file: File): File {
  // Swedish writes a time as 2027-01-31 14:05:09.
  const now = new Date().toLocaleString("sv").replaceAll(":", ".");
  return new File([file], `Image ${now}.png`, { type: file.type });
}
