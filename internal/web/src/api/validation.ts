import type { Problem } from "./types";

/** The API's messages about a field are for programmers. These are the ones that a person can cause. */
const phrases: [message: RegExp, phrase: string][] = [
  [/^expected (array )?length >= 1$|^expected required/, "cannot be blank"],
  [/^expected length >= (\d+)/, "needs at least $1 characters"],
  [/^expected length <= (\d+)/, "can have at most $1 characters"],
  [/^expected array length <= (\d+)/, "can have at most $1 items"],
  [/^expected number >= (\S+)/, "must be at least $1"],
  [/^expected number <= (\S+)/, "can be at most $1"],
  [/^expected integer/, "must be a whole number"],
  [/^expected string to be RFC 3339 date/, "must be a date"],
  [/^expected string to be (?!RFC)(.+)/, "must be $1"],
];

const nouns: Record<string, string> = { q: "search", url: "address", body: "text", wip_limit: "limit" };

/** Refusals that are about one field, though they name none. */
const fieldOfCode: Record<string, string> = {
  email_taken: "email",
  handle_taken: "handle",
  wrong_password: "current_password",
};

/** A plain sentence for each field of the request that a problem blames, by the field's name. */
export function explainFields({ code, detail, errors = [] }: Problem): Record<string, string> {
  const blamed = fieldOfCode[code];
  if (blamed) return { [blamed]: detail };
  // A refused batch says which item it was, and has its reason already worded.
  const aboutFields = errors.filter(({ location, message }) => !(location.includes("[") && message === detail));
  return Object.fromEntries(
    aboutFields.map(({ location, message }) => {
      const field = location.replace(/\[\d*\]?/g, "").replace(/.*\./, "");
      // The server has worded what is wrong with a custom field, and knows its name.
      return [field, location.startsWith("body.fields.") ? message : sentence(field, message)];
    }),
  );
}

function sentence(field: string, message: string): string {
  const noun =
    nouns[field] ??
    field
      .replace(/(.*)_ids$/, "list of $1s")
      .replace(/_id$/, "")
      .replaceAll("_", " ");
  for (const [pattern, phrase] of phrases) {
    const matched = pattern.exec(message)?.[0];
    if (matched) return `The ${noun} ${matched.replace(pattern, phrase)}.`;
  }
  return `The ${noun} is not valid.`;
}
