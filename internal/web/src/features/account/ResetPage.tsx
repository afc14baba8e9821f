import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { instanceQuery } from "@/api/instance";
import { isRefusal, unwrap } from "@/api/problem";
import { anonymous, resetPassword } from "@/api/session";
import { Form } from "@/ui/controls/Form";
import { Loaded } from "@/ui/layout/states";
import { AuthPage } from "./AuthPage";
import { NewPassword, PasswordOwner } from "./PasswordFields";
import { SignInMethods } from "./SignInMethods";
import { useLinkToken } from "./use-link-token";

/** Where a reset link leads. */
export function ResetPage() {
  const navigate = useNavigate();
  const reset = useLinkToken("token");
  const instance = useQuery(instanceQuery).data;
  const owner = useQuery({
    queryKey: ["reset-link", reset],
    queryFn: () => unwrap(anonymous.POST("/api/v1/auth/reset-link", { body: { reset } })),
  });

  async function save(email: string, field: (name: string) => string) {
    await resetPassword(email, { reset, password: field("password") });
    await navigate({ to: "/", replace: true });
  }

  if (isRefusal(owner.error)) {
    return (
      <AuthPage title="This link no longer works" lead="It was used, replaced or has expired. Ask for a new one.">
        <footer>
          {instance?.mail && instance.passwords && <Link to="/forgot-password">Mail me a new link</Link>}
          <Link to="/">Sign in</Link>
        </footer>
      </AuthPage>
    );
  }
  return (
    <Loaded query={owner}>
      {({ email, mailed }) => (
        <AuthPage
          title="Reset your sign-in"
          lead={`For ${email}. This signs the account out everywhere else, and revokes its API tokens.`}
        >
          <SignInMethods link={{ reset }} passwordOnly={mailed}>
            <Form submitLabel="Set password" onSubmit={(field) => save(email, field)}>
              <PasswordOwner email={email} />
              <NewPassword label="New password" autoFocus />
            </Form>
          </SignInMethods>
        </AuthPage>
      )}
    </Loaded>
  );
}
