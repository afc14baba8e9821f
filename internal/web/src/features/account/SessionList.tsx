import { useInfiniteQuery } from "@tanstack/react-query";
import { Monitor, Smartphone } from "lucide-react";
import type { ListedSession } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { formatMoment } from "@/ui/display/format";
import { Row, RowSection } from "@/ui/layout/Page";
import { ShowMore } from "@/ui/layout/ShowMore";
import { Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { endOtherSessions, endSession, sessionsQuery } from "./sessions";
import "./account.css";

export function SessionList() {
  const query = useInfiniteQuery(sessionsQuery);
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const sessions = pages.flatMap((page) => page.sessions);
        return (
          <div className="sessions">
            <RowSection title="Where you are signed in">
              {sessions.map((session) => (
                <SessionRow key={session.id} session={session} />
              ))}
            </RowSection>
            <div className="actions">
              <ShowMore pages={query}>Show more</ShowMore>
              {sessions.length > 1 && <Button onPress={endOthers}>Sign out everywhere else</Button>}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}

function SessionRow({
  session: { id, current, browser, address, by_sign_on, last_used_at },
}: {
  session: ListedSession;
}) {
  const Icon = /Android|iOS/.test(browser) ? Smartphone : Monitor;
  const facts = [
    current ? "This session" : `Last used ${formatMoment(last_used_at)}`,
    address,
    by_sign_on && "Single sign-on",
  ];
  const end = () =>
    confirmThen({
      title: `Sign out ${browser}?`,
      consequence: "That session ends at once. If it was not yours, change your password too.",
      label: "Sign out",
      action: () => endSession(id),
    });
  return (
    <Row mark={<Icon className="faint" />} name={browser} detail={facts.filter(Boolean).join(" · ")} wraps>
      {!current && (
        <Button variant="ghost" aria-label={`Sign out ${browser}`} onPress={end}>
          Sign out
        </Button>
      )}
    </Row>
  );
}

const endOthers = () =>
  confirmThen({
    title: "Sign out everywhere else?",
    consequence: "Every session but this one ends at once. Your API tokens go on.",
    label: "Sign out",
    action: endOtherSessions,
  });
