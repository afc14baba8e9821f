/** A word in brackets, as in “octocat (GitHub)”, is no part of the name. */
export function initialsOf(name: string, most: number): string {
  const words = name.replace(/\s\(.*\)$/, "").split(/\s+/, most);
  return words.map((word) => [...word.replace(/^“/, "")][0]?.toUpperCase()).join("");
}
