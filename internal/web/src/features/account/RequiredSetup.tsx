import { useEffect, useState } from "react";
import { renewSession, signOut, useSession } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { Dialog } from "@/ui/overlays/Dialog";
import { attempt } from "@/ui/overlays/toasts";
import { RecoveryCodesDialog } from "./RecoveryCodesDialog";
import { SetupForm } from "./SetupForm";

/** Covers the page until its user has the one-time codes that an admin requires. */
export function RequiredSetup({ email }: { email: string }) {
  const needed = useSession((session) => session.needsSecondFactor);
  const [codes, setCodes] = useState<string[]>();

  // With no socket, this is how the page learns of a set-up in another tab, or that the rule was lifted.
  useEffect(() => {
    if (!needed) return;
    const timer = setInterval(() => renewSession().catch(() => {}), 5_000);
    return () => clearInterval(timer);
  }, [needed]);

  function finish(recoveryCodes: string[]) {
    setCodes(recoveryCodes);
    useSession.setState({ needsSecondFactor: false });
  }

  if (codes) return <RecoveryCodesDialog codes={codes} onClose={() => setCodes(undefined)} />;
  if (!needed) return null;
  return (
    <Dialog title="Set up one-time codes" sticky>
      <p className="faint">An admin requires them of everyone who has a password. What you were typing is kept.</p>
      <SetupForm owner={{ email, has_password: true }} onDone={finish} />
      <Button variant="ghost" onPress={() => attempt("You are still signed in", signOut)}>
        Sign out
      </Button>
    </Dialog>
  );
}
