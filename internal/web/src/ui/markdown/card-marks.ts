import { type Node, textNode } from "./mention-marks";

/** The same rule as card_names_in in SQL, so that a card lists the texts that show it. */
const key = /(?<![A-Za-z0-9-])([A-Z][A-Z0-9]{1,9}-[1-9]\d{0,14})(?![A-Za-z0-9])/;
const afterBoards = /^(\d{1,15})[^?]*\?(?:[^#]*&)?card=([A-Za-z0-9]{2,10}-\d{1,15}|\d{1,15})(?:&|$)/;
const mostMarks = 1000;

/** A rehype plugin that wraps each key outside code and links, and each bare address of a card, in `<data value>`. */
export function markCards() {
  const boards = `${document.baseURI}boards/`;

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
        const isBare = href.startsWith(boards) && node.children?.[0]?.value === href;
        return [mark(isBare ? afterBoards.exec(href.slice(boards.length))?.slice(1).join(":") : undefined, node)];
      }
      if (node.tagName !== "code") node.children = node.children?.flatMap(visit);
      return [node];
    }
    visit(tree);
  };
}
