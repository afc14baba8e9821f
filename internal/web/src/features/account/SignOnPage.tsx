import { useQuery } from "@tanstack/react-query";
import { isUnanswered } from "@/api/outcome";
import { ApiError, unwrap } from "@/api/problem";
import { anonymous, finishWithCode } from "@/api/session";
import { Notice } from "@/ui/display/Notice";
import { AuthPage } from "./AuthPage";
import { CredentialsForm } from "./PasswordFields";
import { departure, departureInvitation, destination, repeatSignOn, startSignOn } from "./sign-on";

/** Where the provider sends the browser back to. */
export function SignOnPage() {
  const { error } = useQuery({ queryKey: ["sign-on"], queryFn: finish, retry: false, refetchOnReconnect: false });
  if (!error) return <AuthPage title="Signing you in…" />;

  const code = error instanceof ApiError ? error.problem?.code : undefined;
  const mayHaveAnAccount = code === "email_taken" || code === "no_account";
  return (
    <AuthPage title={mayHaveAnAccount ? "Connect your account" : "The sign-on did not finish"}>
      <Notice tone={mayHaveAnAccount ? "warning" : "danger"}>{error.message}</Notice>
      {mayHaveAnAccount && (
        <>
          <p>
            {code === "email_taken" ? "If it is yours" : "If you have an account"}, enter its password once to connect
            it. Without the password, ask an admin for a reset link.
          </p>
          <CredentialsForm
            submitLabel="Connect and sign in"
            onSubmit={(connect) => startSignOn({ connect, invitation: departureInvitation() })}
          />
        </>
      )}
      <footer>
        <a href={departure()}>Go back</a>
      </footer>
    </AuthPage>
  );
}

async function finish() {
  const answer = new URLSearchParams(location.search);
  const [code, refusal] = [answer.get("code"), answer.get("error")];
  if (refusal !== null) throw new Error(explain(refusal));
  if (!code) return startOver(new Error("It was interrupted. Go back, and try again."));
  // A phone may reload this page while its user is in their authenticator app, and that must not send the code again.
  history.replaceState(history.state, "", location.pathname);
  try {
    const body = { code, state: answer.get("state") ?? "" };
    await unwrap(anonymous.POST("/api/v1/auth/sso/finish", { body })).catch(finishWithCode);
  } catch (error) {
    if (!isUnanswered(error)) throw error;
    return startOver(error);
  }
  // The new cookie signs the page in.
  location.replace(destination());
  return true;
}

async function startOver(cause: unknown) {
  if (!(await repeatSignOn())) throw cause;
  return true;
}

/** Anyone can write a link to this page, so the error text in its URL is never shown. */
function explain(error: string): string {
  if (error === "access_denied") return "You cancelled, or the provider does not allow you to use Laneway.";
  return `The provider did not sign you in${/^[a-z_]{1,40}$/.test(error) ? ` (${error})` : ""}. Try again.`;
}
