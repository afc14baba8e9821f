import { Suspense, useState } from "react";
import { useCodePrompt } from "@/api/code-prompt";
import { useSession } from "@/api/session";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";

const ReloadDialog = () => <NotFetchedDialog onClose={() => location.reload()} />;
const CodeDialog = onDemand(async () => (await import("./CodeDialog")).CodeDialog, ReloadDialog);
const RequiredSetup = onDemand(async () => (await import("./RequiredSetup")).RequiredSetup, ReloadDialog);
const SignOnReminder = onDemand<{ deadline: string }>(
  async () => (await import("./SignOnReminder")).SignOnReminder,
  () => null,
);

/** What a sign-in may ask for, on top of whatever page is open, so that nothing on that page is lost. */
export function SignInPrompts() {
  const { prompt } = useCodePrompt();
  const { user, needsSecondFactor, signOnBy } = useSession();
  // The set-up outlasts the need for it, to show the recovery codes.
  const [setupFor, setSetupFor] = useState<number>();
  if (needsSecondFactor && setupFor !== user?.id) setSetupFor(user?.id);
  return (
    <Suspense>
      {prompt && <CodeDialog prompt={prompt} />}
      {user && user.id === setupFor && <RequiredSetup email={user.email} />}
      {signOnBy && <SignOnReminder deadline={signOnBy} />}
    </Suspense>
  );
}
