import { expect, test } from "vitest";
import type { DraftStore } from "@/api/drafts";
import { ApiError, UnknownOutcome } from "@/api/problem";
import type { Problem } from "@/api/types";
import { Clash, saveDraft, type TextDraft } from "./save-draft";
import type { TextEdit, TextSubject } from "./subject";

type Answer = () => { body: string; version: number };

/** A draft at version 1, and a server that gives these answers in turn. */
function setUp(text: string) {
  let stored = JSON.stringify({ text, version: 1 });
  const store: DraftStore<TextDraft> = {
    read: () => JSON.parse(stored),
    update(update) {
      stored = JSON.stringify(update(store.read()));
    },
  };
  const edits: TextEdit[] = [];
  const keys: (string | undefined)[] = [];
  const server = (...answers: Answer[]): TextSubject => ({
    ...{ kind: "note", id: 1, title: "", body: "", version: 1 },
    async save(edit, key) {
      edits.push(edit);
      keys.push(key);
      return { title: "", ...(answers.shift() ?? expect.unreachable("one save too many"))() };
    },
  });
  const type = (text: string) => store.update((now) => now && { ...now, text });
  return { store, edits, keys, server, type };
}

const saved = (body: string, version: number) => () => ({ body, version });
const failing = (error: Error) => (): never => {
  throw error;
};
const clashing = (version: number) =>
  failing(new ApiError(409, { code: "clash", version, pieces: [] as Problem["pieces"] } as Problem));

test("a save of unknown outcome is repeated under its key, and later typing builds on it", async () => {
  const { store, edits, keys, server, type } = setUp("one");
  await expect(saveDraft(server(failing(new UnknownOutcome())), "body", store)).rejects.toThrow(UnknownOutcome);
  type("one two");
  await saveDraft(server(saved("one, theirs", 3), saved("one two, theirs", 4)), "body", store);

  expect(edits.slice(1)).toEqual([edits[0], { body: "one two", version: 3, base: { body: "one" } }]);
  expect(keys.map((key) => key === keys[0])).toEqual([true, true, false]);
  expect(store.read()).toBeNull();
});

test("a repeat that is refused does not stand in the way of the corrected text", async () => {
  const { store, edits, server, type } = setUp("wrong");
  await expect(saveDraft(server(failing(new ApiError(0))), "body", store)).rejects.toThrow(ApiError);
  type("right");
  await saveDraft(server(failing(new ApiError(422)), saved("right", 2)), "body", store);
  expect(edits.at(-1)).toEqual({ body: "right", version: 1 });
});

test("a clash is about the latest typing", async () => {
  const { store, server, type } = setUp("one");
  const typeThenClash = () => {
    type("one two");
    return clashing(2)();
  };
  const saving = saveDraft(server(typeThenClash, clashing(2)), "body", store);
  await expect(saving).rejects.toEqual(new Clash("one two", [], 2));
});

test("a resolution that clashes in its turn loses nothing that it set aside", async () => {
  const { store, edits, server } = setUp("mine");
  const resolution = { typed: "mine", version: 2, text: "theirs", setAside: "mine" };
  const saving = saveDraft(server(clashing(3), clashing(3)), "body", store, resolution);

  await expect(saving).rejects.toEqual(new Clash("mine", [], 3));
  expect(edits).toEqual([
    { body: "theirs", version: 2, set_aside: { body: "mine" } },
    { body: "mine", version: 1 },
  ]);
  expect(store.read()).toEqual({ text: "mine", version: 1 });
});
