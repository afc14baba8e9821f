import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { renewSession, useSession } from "@/api/session";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";
import { ErrorState } from "@/ui/layout/states";
import { Shell } from "./Shell";

const SignInPage = onDemand(async () => (await import("@/features/account/SignInPage")).SignInPage, NotFetched);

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
  return <Suspense>{resumed.data && <SignInPage />}</Suspense>;
}
