const bullet = /^(?:[-*+–•◦▪·]\s+(?:\[ \]\s+)?|☐\s*)(?=\S)/;

/** A title for each line. A list that is all bullets loses them. Numbers stay, since they may mean something. */
export function titlesOf(text: string): string[] {
  const lines = text.split("\n").flatMap((line) => line.trim() || []);
  const isBulleted = lines.length > 1 && lines.every((line) => bullet.test(line));
  return isBulleted ? lines.map((line) => line.replace(bullet, "")) : lines;
}
