import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { instanceQuery } from "@/api/instance";
import { unwrap } from "@/api/problem";
import { anonymous } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { AuthPage } from "./AuthPage";

export function ForgotPasswordPage() {
  const [asked, setAsked] = useState<string>();
  const { data: instance, isPending } = useQuery(instanceQuery);

  async function ask(email: string) {
    await unwrap(anonymous.POST("/api/v1/auth/forgot-password", { body: { email } }));
    setAsked(email);
  }

  if (isPending) return null;
  const mails = instance?.mail !== false;
  return asked ? (
    <AuthPage
      title="Check your mail"
      lead={<span role="status">If {asked} has an account, a link is on its way. It works for an hour.</span>}
    >
      <footer>
        <Button variant="ghost" autoFocus onPress={() => setAsked(undefined)}>
          Use another address
        </Button>
        <Link to="/">Back to sign in</Link>
      </footer>
    </AuthPage>
  ) : (
    <AuthPage
      title="Forgot your password?"
      lead={mails ? "We will mail you a link to choose a new one." : "Ask an admin for a link to choose a new one."}
    >
      {mails && (
        <Form submitLabel="Send link" onSubmit={(field) => ask(field("email"))}>
          <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus />
        </Form>
      )}
      <footer>
        <Link to="/">Back to sign in</Link>
      </footer>
    </AuthPage>
  );
}
