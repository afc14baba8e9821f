import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { baseUrl } from "@/api/base";
import { instanceQuery } from "@/api/instance";
import { signIn } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { AuthPage } from "./AuthPage";
import { CredentialsForm } from "./PasswordFields";
import { RegisterForm } from "./RegisterForm";
import { SignInMethods } from "./SignInMethods";

export function SignInPage() {
  const [registering, setRegistering] = useState(false);
  const { data: instance, isPending } = useQuery(instanceQuery);

  if (isPending) return null;
  if (instance?.needs_setup) return <SetupHelp />;
  return (
    <AuthPage title={registering ? "Create your account" : "Sign in to Laneway"}>
      <SignInMethods>
        {registering ? <RegisterForm /> : <CredentialsForm submitLabel="Sign in" onSubmit={signIn} />}
      </SignInMethods>
      {instance?.passwords !== false && (
        <footer>
          {instance?.mail && !registering && <Link to="/forgot-password">Forgot password?</Link>}
          {instance?.open_registration ? (
            <Button variant="ghost" onPress={() => setRegistering(!registering)}>
              {registering ? "I already have an account" : "Create an account"}
            </Button>
          ) : (
            <p className="faint">
              No account yet{!instance?.mail && ", or forgot your password"}? Ask an admin for a link.
            </p>
          )}
        </footer>
      )}
    </AuthPage>
  );
}

function SetupHelp() {
  return (
    <AuthPage title="Laneway is almost ready" lead="It needs its first account, which becomes the admin.">
      <div className="setup-help">
        <p>Open the link that the server printed when it started. It looks like this:</p>
        <code>
          {baseUrl}/join
          <wbr />
          #invitation=…
        </code>
        <p>If it is lost, restart the server for a new one, or run this beside it:</p>
        <code>laneway user add --admin --email EMAIL --name NAME --password-stdin</code>
      </div>
    </AuthPage>
  );
}
