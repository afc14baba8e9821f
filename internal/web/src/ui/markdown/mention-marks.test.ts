import { expect, test } from "vitest";
import { markMentions } from "./mention-marks";

const people = ["cafe-lead", "開発", "開発部長"].map((handle) => ({ handle, name: handle }));

test.for([
  ["Thanks, @Café-Lead! And @cafe-lead-", "Thanks, [@Café-Lead]! And [@cafe-lead]-"],
  ["@cafe-leadさんと@開発部長さんと@開発さん", "[@cafe-lead]さんと[@開発部長]さんと[@開発]さん"],
  ["@cafe-leaderさん mail@cafe-lead.example", "@cafe-leaderさん mail@cafe-lead.example"],
])("%s", ([value, marked]) => {
  type Node = Parameters<ReturnType<typeof markMentions>>[0];
  const spell = (node: Node): string => node.value ?? `[${node.children?.map(spell).join("")}]`;
  const tree = { type: "root", children: [{ type: "text", value }] };
  markMentions(people)(tree);
  expect(spell(tree)).toBe(`[${marked}]`);
});
