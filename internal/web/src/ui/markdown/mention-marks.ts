export interface Node {
  type: string;
  tagName?: string;
  value?: string;
  properties?: Record<string, string>;
  children?: Node[];
}

export type People = readonly { handle: string; name: string; is_guest?: boolean; deactivated?: boolean }[];

/** The same rule as mentioned_user_ids in SQL, so that what is marked is what was delivered. */
const mention = /(?<![A-Za-z0-9/])(@[-A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]{1,100})/;
/** What may follow a handle: the end of the word, or a script that puts no space between words. */
const afterHandle = /^-*($|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\ud7ff])/;

const folded = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

export const textNode = (value: string): Node => ({ type: "text", value });

/** A rehype plugin that marks each @handle of these people, outside code. */
export function markMentions(people: People) {
  const names = new Map(people.map(({ handle, name }) => [`@${handle}`, name]));

  /** Marks the longest handle that a word begins with. */
  function mark(word: string): Node[] {
    for (let size = word.length; size > 1; size--) {
      const [start, rest] = [word.slice(0, size), word.slice(size)];
      const title = names.get(folded(start));
      if (title && afterHandle.test(rest))
        return [
          { type: "element", tagName: "mark", properties: { title }, children: [textNode(start)] },
          textNode(rest),
        ];
    }
    return [textNode(word)];
  }

  const split = (text: string) =>
    text.split(mention).flatMap((part, index) => (index % 2 === 1 ? mark(part) : textNode(part)));

  function visit(node: Node): Node[] {
    if (node.type === "text") return split(node.value ?? "");
    if (node.tagName !== "code") node.children = node.children?.flatMap(visit);
    return [node];
  }
  return (tree: Node) => void visit(tree);
}
