import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleCheck, CircleX, Clock, Mail } from "lucide-react";
import type { LoggedMail } from "@/api/types";
import { Fact } from "@/ui/display/Fact";
import { Moment } from "@/ui/display/Moment";
import { ShowMore } from "@/ui/layout/ShowMore";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { mailLogQuery } from "./mail";
import "./admin.css";

const marks = {
  sent: { icon: CircleCheck, label: "Sent", tone: "success" },
  pending: { icon: Clock, label: "Waiting", tone: "notable" },
  failed: { icon: CircleX, label: "Given up", tone: "danger" },
} as const;

const kindNames: Record<LoggedMail["kind"], string> = {
  notification: "Notifications",
  invitation: "Invitation",
  added: "Added to a board or team",
  reset: "Password reset",
  test: "Test",
};

export function MailLog({ onlyFailed, onClose }: { onlyFailed: boolean; onClose(): void }) {
  const log = useInfiniteQuery(mailLogQuery(onlyFailed));
  return (
    <Dialog title={onlyFailed ? "Mail that was not sent" : "Mail log"} shape="wide" onClose={onClose}>
      <Loaded query={log}>
        {({ pages }) => {
          const mails = pages.flatMap((page) => page.mails);
          return mails.length === 0 ? (
            <EmptyState icon={Mail} title="No mail">
              Mails are listed here for 14 days, without what they said.
            </EmptyState>
          ) : (
            <ul className="rows">
              {mails.map((mail) => (
                <MailRow key={mail.id} mail={mail} />
              ))}
            </ul>
          );
        }}
      </Loaded>
      <ShowMore pages={log}>Show earlier mail</ShowMore>
    </Dialog>
  );
}

function MailRow({ mail: { kind, address, state, created_at, next_attempt_at, error } }: { mail: LoggedMail }) {
  return (
    <li className="row">
      <Fact {...marks[state]} />
      <div className="row-text mail-outcome">
        <span className="truncate">{address}</span>
        <small>
          {kindNames[kind]} · <Moment at={created_at} />
          {state === "sent" && " · Accepted by the mail server"}
          {next_attempt_at && (
            <>
              {" "}
              · Next attempt: <Moment at={next_attempt_at} />
            </>
          )}
        </small>
        {error && <small>{error}</small>}
      </div>
    </li>
  );
}
