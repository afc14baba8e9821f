import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Button } from "@/ui/controls/Button";
import { counted } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { Row, RowSection } from "@/ui/layout/Page";
import { attempt } from "@/ui/overlays/toasts";
import { MailLog } from "./MailLog";
import { mailServerQuery, sendTestMail } from "./mail";

export function MailSection() {
  const { data: server, error } = useQuery(mailServerQuery);
  const [log, setLog] = useState<"all" | "failed">();

  // The log opens first, so that a second click sends no second test.
  function test() {
    setLog("all");
    attempt("No test was sent", sendTestMail);
  }

  if (!server) return error && <Notice tone="danger">The mail settings did not load. {error.message}</Notice>;
  return (
    <>
      <RowSection title="Mail">
        {server.relay ? (
          <Row name={`From ${server.from}`} detail={`Through ${server.relay}`}>
            <Button variant="ghost" onPress={() => setLog("all")}>
              Log
            </Button>
            <Button onPress={test}>Send a test</Button>
          </Row>
        ) : (
          <Row name="This server sends no mail" detail="Start it with --smtp-url and --mail-from." />
        )}
        {server.failed > 0 && (
          <Row name={`${counted(server.failed, "mail")} not sent`} detail="In the last 14 days">
            <Button onPress={() => setLog("failed")}>See why</Button>
          </Row>
        )}
      </RowSection>
      {log && <MailLog onlyFailed={log === "failed"} onClose={() => setLog(undefined)} />}
    </>
  );
}
