import { Copy } from "lucide-react";
import { useState } from "react";
import type { Invitee } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { CopyField, copyText } from "@/ui/controls/CopyField";
import { useRisk } from "@/ui/overlays/leave-guard";
import { attempt } from "@/ui/overlays/toasts";

const outcomeNames: Record<Invitee["outcome"], string> = {
  invited: "Invited by mail",
  added: "Has an account, and was added",
  member: "Is here already",
  deactivated: "Not added: the account is deactivated",
  guest: "Not added: the account is a guest's. Invite them as a guest, or make them a colleague",
};

/** What came of each address, with its link if that was not mailed. */
export function Outcomes({ invitees, onDone }: { invitees: Invitee[]; onDone(): void }) {
  const [copied, setCopied] = useState<ReadonlySet<string>>(new Set());
  const linked = invitees.filter(({ url }) => url);
  useRisk(copied.size < linked.length ? "secret" : undefined);

  const copyAll = () =>
    attempt("Nothing was copied", async () => {
      await copyText(linked.map(({ email, url }) => `${email}\t${url}`).join("\n"));
      setCopied(new Set(linked.map(({ email }) => email)));
    });

  return (
    <>
      <ul className="rows" aria-label="Outcomes">
        {invitees.map(({ email, outcome, url }) => (
          <li key={email} className="row">
            <div className="row-text invitee">
              <span className="truncate">{email}</span>
              {url ? (
                <CopyField
                  label={`Link for ${email}`}
                  value={url}
                  autoFocus={url === linked[0]?.url}
                  onCopied={() => setCopied(new Set(copied).add(email))}
                />
              ) : (
                <small>{outcomeNames[outcome]}</small>
              )}
            </div>
          </li>
        ))}
      </ul>
      {linked.length > 0 && <p className="faint">Pass each link on. It works once, within 7 days.</p>}
      {/* The rest of a double click on the form's button must not press it. */}
      <div className="actions">
        {linked.length > 1 && isSecureContext && (
          <Button icon={Copy} onPress={copyAll}>
            Copy all
          </Button>
        )}
        <Button autoFocus={linked.length === 0} onClick={(event) => event.detail < 2 && onDone()}>
          Done
        </Button>
      </div>
    </>
  );
}
