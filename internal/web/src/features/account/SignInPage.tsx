import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { baseUrl } from "@/api/base";
import { unwrap } from "@/api/problem";
import { anonymous, signIn } from "@/api/session";
import { Button } from "@/ui/Button";
import { Field } from "@/ui/Field";
import { Form } from "@/ui/Form";
import { AuthPage } from "./AuthPage";
import { RegisterForm } from "./RegisterForm";

export function SignInPage() {
  const [registering, setRegistering] = useState(false);
  const { data: instance, isPending } = useQuery({
    queryKey: ["instance"],
    queryFn: () => unwrap(anonymous.GET("/api/v1/instance")),
    refetchOnWindowFocus: true,
  });

  if (isPending) return null;
  if (instance?.needs_setup) return <SetupHelp />;
  return (
    <AuthPage title={registering ? "Create your account" : "Sign in to Laneway"}>
      {registering ? <RegisterForm /> : <SignInForm />}
      <footer>
        {instance?.open_registration ? (
          <Button variant="ghost" onPress={() => setRegistering(!registering)}>
            {registering ? "I already have an account" : "Create an account"}
          </Button>
        ) : (
          <p className="faint">No account yet? Ask an admin for an invitation link.</p>
        )}
      </footer>
    </AuthPage>
  );
}

function SignInForm() {
  return (
    <Form submitLabel="Sign in" onSubmit={(field) => signIn({ email: field("email"), password: field("password") })}>
      <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
      <Field label="Password" name="password" type="password" autoComplete="current-password" required />
    </Form>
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
