import { getSchema } from "@tiptap/core";
import { expect, test } from "vitest";
import { samePlace } from "./caret";
import { read } from "./read";
import { extensions } from "./schema";

const schema = getSchema(extensions);

/** The document without its ‸, and where that stood. */
function withCaret(text: string) {
  let caret = 0;
  read(text, schema).doc.descendants((node, position) => {
    if (node.text?.includes("‸")) caret = position + node.text.indexOf("‸");
  });
  return { doc: read(text.replace("‸", ""), schema).doc, caret };
}

test.each([
  ["One\n\nTwo‸", "New first\n\nOne\n\nTwo‸"],
  ["Plan‸", "Plan B\n\nPlan‸"],
  ["One‸", "One‸\n\nAdded"],
  ["One‸", "One and more‸"],
  ["One tw‸o three", "# New\n\nAnd one tw‸o four"],
  ["One\n\nGo‸ne\n\nThree", "One\n\n‸Three"],
  ["- a\n- b‸c\n\nEnd", "Start\n\n- new\n- a\n  - b‸c\n\nChanged"],
  ["An o‸ld word", "An unusual‸ word"],
])("the caret of %j keeps its place in %j", (before, after) => {
  const [old, now] = [withCaret(before), withCaret(after)];
  expect(samePlace(old.caret, old.doc, now.doc)).toBe(now.caret);
});
