import { History } from "lucide-react";
import { Suspense, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";
import type { HistoryProps } from "./history";

const HistoryDialog = onDemand(async () => (await import("./HistoryDialog")).default, NotFetchedDialog);

/** Opens the saved versions of something, once it has more than one. */
export function HistoryButton(props: HistoryProps) {
  const [open, setOpen] = useState(false);
  if (props.revisions.current === 1) return null;
  return (
    <>
      <Button variant="ghost" icon={History} onPress={() => setOpen(true)}>
        Versions
      </Button>
      <Suspense>{open && <HistoryDialog {...props} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
