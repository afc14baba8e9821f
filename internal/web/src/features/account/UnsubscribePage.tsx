import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { unwrap } from "@/api/problem";
import { anonymous } from "@/api/session";
import { Form } from "@/ui/controls/Form";
import { AuthPage } from "./AuthPage";

/** Where a mail's Unsubscribe leads. It waits for a press, since scanners open every link in a mail. */
export function UnsubscribePage() {
  const [token] = useState(() => new URLSearchParams(location.search).get("token") ?? "");
  const [done, setDone] = useState(false);

  async function unsubscribe() {
    await unwrap(anonymous.POST("/api/v1/mail/unsubscribe", { body: { token } }));
    setDone(true);
  }

  return (
    <AuthPage
      title={done ? "You are unsubscribed" : "Stop mail from Laneway?"}
      lead={<span role="status">{done && "Notifications now go only to your inbox in Laneway."}</span>}
    >
      {!done && (
        <Form submitLabel="Unsubscribe" onSubmit={unsubscribe}>
          <p>Notifications will still be in your inbox in Laneway, and you can still reset your password by mail.</p>
        </Form>
      )}
      <footer>
        <Link to="/account">{done ? "Turn mail on again" : "Get a daily digest instead"}</Link>
      </footer>
    </AuthPage>
  );
}
