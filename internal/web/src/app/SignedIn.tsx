import { useQuery } from "@tanstack/react-query";
import { renewSession, useSession } from "@/api/session";
import { SignInPage } from "@/features/account/SignInPage";
import { ErrorState } from "@/ui/layout/states";
import { Shell } from "./Shell";

/** Shows the sign-in in place of the page that was asked for, so a deep link needs no redirect. */
export function SignedIn() {
  const user = useSession((session) => session.user);
  const resumed = useQuery({
    queryKey: ["session"],
    queryFn: () => renewSession().then(() => true),
    enabled: !user,
    staleTime: Number.POSITIVE_INFINITY,
  });

  if (user) return <Shell key={user.id} />;
  if (resumed.error) return <ErrorState error={resumed.error} onRetry={() => resumed.refetch()} />;
  return resumed.data && <SignInPage />;
}
