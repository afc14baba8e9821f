import type { Label, Member } from "@/api/types";
import { foldText } from "@/ui/display/format";
import { priorities } from "@/ui/display/Priority";
import { parseDate } from "./parse-date";

type Person = Pick<Member, "id" | "name" | "handle" | "deactivated">;

/** What a line's words can name. */
export interface Vocabulary {
  members: readonly Person[];
  labels: readonly Pick<Label, "id" | "name" | "color">[];
  /** In the board's time zone. */
  today: string;
  userId: number;
}

type Meaning =
  | { kind: "assignee"; person: Person }
  | { kind: "label"; label: Vocabulary["labels"][number] }
  | { kind: "priority"; priority: (typeof priorities)[number] }
  | { kind: "due"; date: string };

/** Some of a line's words, and what they were taken for. */
export type Term = Meaning & { text: string };

const mostWordsInTerm = 4;
const longestLine = 2000;
const wordsOf = (text: string) => text.split(/\s+/).filter(Boolean);

/** Takes the terms out of a line, but none that is among the `literal` texts or part of one. */
export function parseLine(line: string, vocabulary: Vocabulary, literal: readonly string[]) {
  const asTyped = { title: line.trim(), terms: [] };
  if (line.length > longestLine) return asTyped;
  const spaced = literal.map((text) => ` ${wordsOf(text).join(" ")} `);
  const isLiteral = (text: string) => spaced.some((kept) => kept.includes(` ${text} `));

  const words = wordsOf(line);
  const terms: Term[] = [];
  /** Takes the longest term that starts at a word, and says whether there was one. */
  function take(at: number, read: (text: string, isLast: boolean) => Meaning | undefined) {
    for (let size = Math.min(mostWordsInTerm, words.length - at); size > 0; size--) {
      const text = words.slice(at, at + size).join(" ");
      const meaning = read(foldText(text).replace(/[,.;]$/, ""), at + size === words.length);
      if (!meaning) continue;
      if (isLiteral(text)) return false;
      terms.push({ ...meaning, text });
      words.splice(at, size);
      return true;
    }
    return false;
  }
  const has = (kind: Term["kind"]) => terms.some((term) => term.kind === kind);

  for (let at = 0; at < words.length; ) {
    const taken = take(at, (text) =>
      text.startsWith("!") && has("priority") ? undefined : readMarked(text, vocabulary),
    );
    if (!taken) at++;
  }
  for (let at = 0; at < words.length && !has("due"); at++) {
    take(at, (text, isLast) => readDue(text, isLast, foldText(words[at - 1] ?? ""), vocabulary.today));
  }
  return terms.length > 0 && words.length > 0 ? { title: words.join(" "), terms } : asTyped;
}

function readMarked(text: string, { members, labels, userId }: Vocabulary): Meaning | undefined {
  const name = text.slice(1);
  if (text.startsWith("@")) {
    const active = members.filter(({ deactivated }) => !deactivated);
    const namesakes = active.filter((person) => {
      const words = wordsOf(foldText(person.name));
      return words[0] === name || words.join(" ") === name;
    });
    const person =
      active.find(({ id, handle }) => (name === "me" ? id === userId : handle === name)) ??
      (namesakes.length === 1 ? namesakes[0] : undefined);
    return person && { kind: "assignee", person };
  }
  // "#12" is a card or an issue, even on a board with such a label.
  if (/^#(?!\d*$)/.test(text)) {
    const spellings = (label: { name: string }) => [" ", "-"].map((gap) => wordsOf(foldText(label.name)).join(gap));
    const label = labels.find((label) => spellings(label).includes(name));
    return label && { kind: "label", label };
  }
  const priority = priorities.find(({ value }) => text === `!${value}`);
  return priority && { kind: "priority", priority };
}

/** After one of these a date is the card's subject, as in "Notes from Friday". */
const beforeSubject = new Set(
  "a the this next last every each for from of since until till to and or about before after than black good".split(
    " ",
  ),
);
const ordinaryWords = ["sat", "sun", "wed"];

/** A date counts at the end of the title, or anywhere after "due". */
function readDue(text: string, isLast: boolean, before: string, today: string): Meaning | undefined {
  const [, lead, phrase = ""] = /^(?:(due|by|on(?! to| next)) )?(.*)$/.exec(text) ?? [];
  if (!isLast && lead !== "due") return undefined;
  if (!lead && (beforeSubject.has(before) || ordinaryWords.includes(phrase))) return undefined;
  const date = parseDate(phrase, today);
  return date ? { kind: "due", date } : undefined;
}

/** The line as the body of the request that creates its card. */
export function cardOfLine(...line: Parameters<typeof parseLine>) {
  const { title, terms } = parseLine(...line);
  const ids = (list: number[]) => (list.length > 0 ? [...new Set(list)] : undefined);
  return {
    title,
    assignee_ids: ids(terms.flatMap((term) => (term.kind === "assignee" ? term.person.id : []))),
    label_ids: ids(terms.flatMap((term) => (term.kind === "label" ? term.label.id : []))),
    priority: terms.find((term) => term.kind === "priority")?.priority.value,
    due_date: terms.find((term) => term.kind === "due")?.date,
  };
}
