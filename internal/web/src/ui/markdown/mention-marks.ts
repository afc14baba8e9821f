interface Node {
  type: string;
  tagName?: string;
  value?: string;
  properties?: Record<string, string>;
  children?: Node[];
}

export type People = readonly { handle: string; name: string }[];

/** The same rule as deliver_mentions in SQL, so that what is marked is what was delivered. */
const mention = /(?<![A-Za-z0-9/])(@[-A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff]*[A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff])/;

const folded = (text: string) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

/** A rehype plugin that marks each @handle of these people, outside code. */
export function markMentions(people: People) {
  function split(text: string): Node[] {
    return text.split(mention).map((value, index) => {
      const handle = index % 2 === 1 && folded(value.slice(1));
      const person = handle && people.find((person) => person.handle === handle);
      const node = { type: "text", value };
      if (!person) return node;
      return { type: "element", tagName: "mark", properties: { title: person.name }, children: [node] };
    });
  }

  function visit(node: Node): Node[] {
    if (node.type === "text") return split(node.value ?? "");
    if (node.tagName !== "code") node.children = node.children?.flatMap(visit);
    return [node];
  }
  return (tree: Node) => void visit(tree);
}
