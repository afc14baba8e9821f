import { readWatching, setWatching } from "@/api/watching";
import { attempt, toast } from "@/ui/overlays/toasts";

/** For a key, or a control with no words: nothing else on screen would say what happened. */
export function toggleWatching(kind: "card" | "board", id: number, name: string) {
  attempt("What you watch was not changed", async () => {
    const watching = !(await readWatching(kind, id));
    await setWatching(kind, id, watching);
    toast({ title: `${watching ? "Watching" : "No longer watching"} ${name}` });
  });
}
