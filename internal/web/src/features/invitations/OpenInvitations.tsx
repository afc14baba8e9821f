import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Link2, Mail, MailWarning, Send, X } from "lucide-react";
import { useState } from "react";
import { instanceQuery } from "@/api/instance";
import { useUser } from "@/api/session";
import type { Invitation } from "@/api/types";
import { Button, IconButton } from "@/ui/controls/Button";
import { formatDay, formatMoment } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { RowSection } from "@/ui/layout/Page";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { SecretDialog } from "@/ui/overlays/SecretDialog";
import { attempt, toast } from "@/ui/overlays/toasts";
import { invitationsQuery, renewInvitation, withdrawInvitation } from "./invitations";
import { describeMail, describeOffer, linkNote } from "./words";
import "./invitations.css";

/** Those to one board or team or, with neither, all of them. Only admins can list any but a board's. */
export function OpenInvitations({ boardId, teamId }: { boardId?: number; teamId?: number }) {
  const { data, error } = useQuery(invitationsQuery(boardId));
  const invitations = data?.filter(({ team_id }) => !teamId || team_id === teamId);
  if (!invitations) return error && <Notice tone="danger">The open invitations did not load. {error.message}</Notice>;
  if (invitations.length === 0) return null;
  return (
    <RowSection title="Open invitations" level={boardId ? 3 : 2}>
      {invitations.map((invitation) => (
        <InvitationRow key={invitation.id} invitation={invitation} />
      ))}
    </RowSection>
  );
}

function InvitationRow({ invitation }: { invitation: Invitation }) {
  const { id, email, invited_by, invited_by_id, mail, mail_error, expires_at } = invitation;
  const isMine = useUser().id === invited_by_id;
  const canMail = useQuery(instanceQuery).data?.mail;
  const [linking, setLinking] = useState(false);
  const Icon = mail_error ? MailWarning : mail ? Mail : Link2;
  const facts = [email && describeOffer(invitation), email && describeMail(invitation)];

  const withdraw = () => attempt("The link still works", () => withdrawInvitation(id));
  const resend = () =>
    attempt("It was not sent again", async () => {
      await renewInvitation(id, {});
      toast({ title: `Sending a new invitation to ${email}` });
    });
  async function newLink() {
    const renewed = await renewInvitation(id, { link: true });
    return { label: "Invitation link", value: renewed.url ?? "", note: linkNote(renewed) };
  }

  // With no address, only its time tells one link from the next.
  const sender = email ? invited_by : `${invited_by}, ${formatMoment(invitation.created_at)}`;

  return (
    <li className="row">
      <Icon className="faint" />
      <div className="row-text invitation">
        <span>{email ?? describeOffer(invitation)}</span>
        <small>{[...facts, `Expires ${formatDay(expires_at)}`, `From ${sender}`].filter(Boolean).join(" · ")}</small>
        {mail_error && <small data-failed>{mail_error}</small>}
      </div>
      {isMine && email ? (
        <Menu trigger={<IconButton icon={Ellipsis} label={`Manage the invitation to ${email}`} />}>
          {canMail && (
            <MenuItem icon={Send} onAction={resend}>
              {mail ? "Send again" : "Send by mail"}
            </MenuItem>
          )}
          <MenuItem icon={Link2} onAction={() => setLinking(true)}>
            Get a new link
          </MenuItem>
          <MenuItem icon={X} onAction={withdraw}>
            Withdraw
          </MenuItem>
        </Menu>
      ) : (
        <Button variant="ghost" onPress={withdraw}>
          Withdraw
        </Button>
      )}
      {linking && (
        <SecretDialog
          title={`New link for ${email}`}
          submitLabel="Create link"
          onCreate={newLink}
          onClose={() => setLinking(false)}
        >
          <p>You pass it on yourself. The link that they have stops working.</p>
        </SecretDialog>
      )}
    </li>
  );
}
