import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { api } from "@/api/client";
import { instanceQuery } from "@/api/instance";
import { isRefusal, unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import { anonymous, renewSession, signIn, signOut, useSession } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { Form } from "@/ui/controls/Form";
import { Loaded } from "@/ui/layout/states";
import { attempt } from "@/ui/overlays/toasts";
import { AuthPage } from "./AuthPage";
import { CredentialsForm } from "./PasswordFields";
import { RegisterForm } from "./RegisterForm";
import { SignInMethods } from "./SignInMethods";
import { useLinkToken } from "./use-link-token";

/** Where the first admin's link and every invitation lead. */
export function JoinPage() {
  const invitation = useLinkToken("invitation");
  const offer = useQuery({
    queryKey: ["invitation", invitation],
    queryFn: () => readOffer(invitation),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });

  if (isRefusal(offer.error)) {
    return (
      <AuthPage title="This link no longer works" lead="It was used, withdrawn or has expired. Ask for a new one.">
        <SignInInstead />
      </AuthPage>
    );
  }
  return (
    <Loaded query={offer}>
      {({ admin, invited_by, board_id, board_name, team_name, email, guest, user }) => (
        <AuthPage
          title={admin ? "Set up Laneway" : "Join Laneway"}
          lead={
            admin
              ? "This first account is the admin, who invites everyone else."
              : `${invited_by ?? "An admin"} invited you${placeWords(board_name, team_name)}${guest ? ", as a guest" : ""}.`
          }
        >
          {user ? (
            <SignedInVisitor
              invitation={invitation}
              boardId={board_id}
              hasTeam={team_name !== null}
              email={user.email}
              onSignedOut={offer.refetch}
            />
          ) : (
            <SignedOutVisitor
              invitation={invitation}
              boardId={board_id}
              hasTeam={team_name !== null}
              email={email}
              admin={admin}
            />
          )}
        </AuthPage>
      )}
    </Loaded>
  );
}

function placeWords(board: string | null, team: string | null) {
  const places = [board, team && `the team ${team}`].filter(Boolean);
  return places.length > 0 ? ` to ${places.join(" and ")}` : "";
}

/** With whoever was signed in on arrival: signing in on this page must not swap the form that is doing it. */
async function readOffer(invitation: string) {
  const [offer] = await Promise.all([
    unwrap(anonymous.POST("/api/v1/auth/invitation", { body: { invitation } })),
    renewSession(),
  ]);
  return { ...offer, user: useSession.getState().user };
}

interface VisitorProps {
  invitation: string;
  boardId: number | null;
  hasTeam: boolean;
}

function SignedInVisitor(props: VisitorProps & { email: string; onSignedOut(): unknown }) {
  const { invitation, boardId, hasTeam, email, onSignedOut } = props;
  const join = useJoinBoard(invitation);
  return (
    <>
      {boardId || hasTeam ? (
        <Form submitLabel={boardId ? "Join the board" : "Join the team"} onSubmit={join}>
          <p>You are signed in as {email}.</p>
        </Form>
      ) : (
        <p>
          This link makes a new account, and you are signed in as {email}. <Link to="/">Go to your boards</Link>
        </p>
      )}
      <footer>
        <Button variant="ghost" onPress={() => attempt("You are still signed in", () => signOut().then(onSignedOut))}>
          Sign out, to use another account
        </Button>
      </footer>
    </>
  );
}

function SignedOutVisitor(props: VisitorProps & { email: string | null; admin: boolean }) {
  const { invitation, boardId, hasTeam, email, admin } = props;
  const canJoin = boardId !== null || hasTeam;
  const enter = useEnter();
  const join = useJoinBoard(invitation);
  const passwords = useQuery({ ...instanceQuery, enabled: false }).data?.passwords;
  const [hasAccount, setHasAccount] = useState(false);
  return (
    <>
      <SignInMethods link={{ invitation }} boardId={boardId}>
        {hasAccount ? (
          <CredentialsForm submitLabel="Sign in" onSubmit={(credentials) => signIn(credentials).then(join)} />
        ) : (
          <RegisterForm invitation={invitation} email={email} onSignedIn={() => enter(boardId)} />
        )}
      </SignInMethods>
      {canJoin && passwords && (
        <footer>
          <Button variant="ghost" onPress={() => setHasAccount(!hasAccount)}>
            {hasAccount ? "Create an account" : "I already have an account"}
          </Button>
        </footer>
      )}
      {!canJoin && !admin && <SignInInstead />}
    </>
  );
}

/** Leaves the link, which is used up, for its board or else for the list of boards. */
function useEnter() {
  const navigate = useNavigate();
  return (boardId?: number | null) =>
    boardId
      ? navigate({ to: "/boards/$boardId", params: { boardId }, replace: true })
      : navigate({ to: "/", replace: true });
}

function useJoinBoard(invitation: string) {
  const enter = useEnter();
  return async () => {
    const { board_id } = await unwrap(api.POST("/api/v1/me/invitations", { body: { invitation } }));
    await refresh(keys.mine);
    await enter(board_id);
  };
}

function SignInInstead() {
  return (
    <footer>
      <p className="faint">
        Already have an account? <Link to="/">Sign in</Link>
      </p>
    </footer>
  );
}
