import { useEffect } from "react";
import { formatMoment } from "@/ui/display/format";
import { attempt, dismissToast, toast } from "@/ui/overlays/toasts";
import { startSignOn } from "./sign-on";

/** Lets someone whose session is about to end choose their moment to visit the provider. */
export function SignOnReminder({ deadline }: { deadline: string }) {
  useEffect(() => {
    const id = toast({
      title: "Sign on again soon",
      detail: `This session ends on ${formatMoment(deadline)}. Your drafts are kept, and you come back to this page.`,
      ongoing: true,
      action: { label: "Sign on", run: () => attempt("The sign-on did not start", () => startSignOn({})) },
    });
    return () => dismissToast(id);
  }, [deadline]);
  return null;
}
