import { Suspense } from "react";
import { useDraft } from "@/api/drafts";
import { useUser } from "@/api/session";
import type { Board } from "@/api/types";
import { onDemand } from "@/ui/layout/on-demand";

const Terms = onDemand(
  async () => (await import("./Terms")).Terms,
  () => null,
);

/** One promise for all lines, so that they are sent in order. */
let parser: Promise<typeof import("./parse-line") | undefined> | undefined;

/** Reads @people, #labels, a !priority and a date in a new card's title. Pasted text, and a list of titles, stay literal. */
export function useQuickAdd({ members, labels, today }: Board, draftName: string, draft: string, refocus: () => void) {
  const vocabulary = { members, labels, today, userId: useUser().id };
  const [kept, setKept] = useDraft<string[]>(`${draftName}.literal`);
  const keep = (...texts: string[]) => setKept((kept) => [...(kept ?? []), ...texts]);
  const isList = draft.trim().includes("\n");
  const literalIn = (line: string) => (isList ? [line] : (kept ?? []));
  function onDecline(text: string) {
    keep(text);
    refocus();
  }
  return {
    keep,
    forget: () => setKept(() => null),
    /** For a line that is handed back, so that it reads as it did. */
    keepAgain: (line: string) => keep(...literalIn(line)),
    async cardOf(line: string) {
      // Without the parser, no terms were shown either.
      parser ??= import("./parse-line").catch(() => undefined);
      return (await parser)?.cardOfLine(line, vocabulary, literalIn(line)) ?? { title: line };
    },
    terms: (
      <Suspense>
        <Terms line={isList ? "" : draft} literal={kept ?? []} {...{ vocabulary, onDecline }} />
      </Suspense>
    ),
  };
}
