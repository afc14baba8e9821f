import { Mark } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import type { Transform } from "@tiptap/pm/transform";
import { maskedText } from "./masked-text";

const webAddress = /(?:(?<![a-z\d])https?:\/\/|(?<![\w./@-])www\.)[\p{L}\p{N}][^\s<>`。、，！？（）「」]*/u;
const emailAddress = /(?<![\w.+-])[\w.+-]+@(?:[a-z\d]+(?:-[a-z\d]+)*\.)+[a-z]{2,}(?![\w-])/u;
const anyAddress = new RegExp(`(${webAddress.source})|${emailAddress.source}`, "giu");

/** The web and email addresses in plain text. */
export function findAddresses(text: string): { from: number; to: number; href: string }[] {
  return [...text.matchAll(anyAddress)].map(({ 0: found, 1: web, index }) => {
    const address = web ? withoutPunctuation(web) : found;
    const scheme = web ? (/^w/i.test(web) ? "http://" : "") : "mailto:";
    return { from: index, to: index + address.length, href: scheme + address };
  });
}

/** Leaves out the sentence's own punctuation. A closing bracket belongs to the address only if that opened it. */
function withoutPunctuation(found: string): string {
  let [end, depth] = [0, 0];
  for (; end < found.length; end++) {
    if ("([{".includes(found.charAt(end))) depth++;
    else if (")]}".includes(found.charAt(end)) && --depth < 0) break;
  }
  while (/[?!.,:;*~'"”’]/.test(found.charAt(end - 1))) end--;
  return found.slice(0, end);
}

/** Whether a link is only an address, which would be found again between the texts beside it. */
export function isBareAddress(label: string, href: string, before = "", after = ""): boolean {
  const lead = before.slice(-1);
  return findAddresses(lead + label + (after.split(/\s/, 1)[0] ?? "")).some(
    (found) => found.from === lead.length && found.to === lead.length + label.length && found.href === href,
  );
}

/** An address as people type it, which may lack its scheme. */
export const withScheme = (typed: string) => (/^([a-z][a-z\d+.-]*:|[/#]|$)/i.test(typed) ? typed : `https://${typed}`);

/** A link that is worked out from its own text, so that it follows every edit. */
export const Address = Mark.create({
  name: "address",
  inclusive: false,
  addAttributes: () => ({ href: {} }),
  renderHTML: ({ HTMLAttributes }) => ["a", HTMLAttributes, 0],
});

/** Marks the addresses of a line of text whose content begins at `start`, and nothing else in it. */
export function markAddresses<Change extends Transform>(change: Change, line: Node, start: number): Change {
  const { schema } = line.type;
  const found = findAddresses(maskedText(line, ["code", "source", "link"], " "));
  const clear = (from: number, to: number) => change.removeMark(start + from, start + to, schema.marks.address);
  let done = 0;
  for (const { from, to, href } of found) {
    clear(done, from).addMark(start + from, start + to, schema.mark("address", { href }));
    done = to;
  }
  return clear(done, line.content.size);
}
