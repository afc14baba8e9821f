import { useQuery } from "@tanstack/react-query";
import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import { isRefusal, unwrap } from "@/api/problem";
import { anonymous } from "@/api/session";
import { Loaded } from "@/ui/layout/states";
import { AuthPage } from "./AuthPage";
import { RegisterForm } from "./RegisterForm";
import { WaysIn } from "./WaysIn";

/** Where the first admin's link and every invitation lead. The token is in the fragment, which no server logs. */
export function JoinPage() {
  const navigate = useNavigate();
  const invitation = new URLSearchParams(useLocation().hash).get("invitation") ?? "";
  const offer = useQuery({
    queryKey: ["invitation", invitation],
    queryFn: () => unwrap(anonymous.POST("/api/v1/auth/invitation", { body: { invitation } })),
  });
  const signInInstead = (
    <footer>
      <p className="faint">
        Already have an account? <Link to="/">Sign in</Link>
      </p>
    </footer>
  );

  if (isRefusal(offer.error)) {
    return (
      <AuthPage title="This link no longer works" lead="It was used, withdrawn or has expired. Ask for a new one.">
        {signInInstead}
      </AuthPage>
    );
  }
  return (
    <Loaded query={offer}>
      {({ admin, invited_by, board_name }) => (
        <AuthPage
          title={admin ? "Set up Laneway" : "Join Laneway"}
          lead={
            admin
              ? "This first account is the admin, who invites everyone else."
              : `${invited_by ?? "An admin"} invited you${board_name ? ` to ${board_name}` : ""}.`
          }
        >
          <WaysIn link={{ invitation }}>
            <RegisterForm invitation={invitation} onSignedIn={() => navigate({ to: "/", replace: true })} />
          </WaysIn>
          {!admin && signInInstead}
        </AuthPage>
      )}
    </Loaded>
  );
}
