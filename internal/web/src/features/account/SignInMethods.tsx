import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { instanceQuery } from "@/api/instance";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { type SignOnStart, startSignOn } from "./sign-on";

interface Props {
  /** The invitation or reset link that this page was opened by. */
  link?: SignOnStart;
  /** The board that the invitation is to. */
  boardId?: number | null;
  /** Set for a link that can only set a password. */
  passwordOnly?: boolean;
  /** The form that takes a password. */
  children: ReactNode;
}

/** Offers single sign-on, the form, or both, as the server allows. */
export function SignInMethods({ link = {}, boardId, passwordOnly, children }: Props) {
  const { data: instance, isFetched } = useQuery({ ...instanceQuery, refetchOnMount: false, retryOnMount: false });
  const start = useMutation({ mutationFn: () => startSignOn(link, boardId) });

  if (!isFetched) return null;
  if (!instance?.sign_on || passwordOnly) return children;
  return (
    <>
      <div className="sign-on">
        <Button
          variant={instance.passwords ? "secondary" : "primary"}
          busy={start.isPending}
          onPress={() => !start.isPending && start.mutate()}
        >
          <span className="truncate">Continue with {instance.sign_on}</span>
        </Button>
        {start.error && <Notice tone="danger">{start.error.message}</Notice>}
      </div>
      {instance.passwords && (
        <>
          <p className="auth-divider">or</p>
          {children}
        </>
      )}
    </>
  );
}
