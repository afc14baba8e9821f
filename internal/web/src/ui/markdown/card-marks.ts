import { type Node, textNode } from "./mention-marks";

/** The same rule as card_names_in in SQL, so that a card lists the texts that show it. */
const key = /(?<![A-Za-z0-9-])([A-Z][A-Z0-9]{1,9}-[1-9]\d{0,14})(?![A-Za-z0-9])/;
const afterBoards = /^(\d{1,15})[^?]*\?(?:[^#]*&)?card=([A-Za-z0-9]{2,10}-\d{1,15}|\d{1,15})(?:&|$)/;
const mostMarks = 1000;

/** For a card's address on this site, its board's id and its own key or id, as in 3:WEB-12. */
function nameInLink(href: string): string | undefined {
  const boards = `${document.baseURI}boards/`;
  return href.startsWith(boards) ? afterBoards.exec(href.slice(boards.length))?.slice(1).join(":") : undefined;
}

/** Cuts a text that is not Markdown into parts, of which those that stand for a card have its name. */
export const splitAtCards = (line: string): { text: string; name?: string }[] =>
  line
    .split(/(`[^`]+`|https?:\/\/\S*\w)/)
    .flatMap((piece, index) =>
      index % 2
        ? { text: piece, name: nameInLink(piece) }
        : piece.split(key).map((text, index) => ({ text, name: index % 2 ? text : undefined })),
    );

/** A rehype plugin that wraps each key outside code and links, and each bare address of a card, in `<data value>`. */
export function markCards() {
  return (tree: Node) => {
    let marks = 0;
    const mark = (value: string | undefined, node: Node): Node =>
      value && marks++ < mostMarks
        ? { type: "element", tagName: "data", properties: { value }, children: [node] }
        : node;

    function visit(node: Node): Node[] {
      if (node.type === "text")
        return (node.value ?? "").split(key).map((part, index) => mark(index % 2 ? part : undefined, textNode(part)));
      if (node.tagName === "a") {
        const href = node.properties?.href ?? "";
        return [mark(node.children?.[0]?.value === href ? nameInLink(href) : undefined, node)];
      }
      if (node.tagName !== "code") node.children = node.children?.flatMap(visit);
      return [node];
    }
    visit(tree);
  };
}
