import { useQuery } from "@tanstack/react-query";
import { Link2, Lock, Plus, UserPlus } from "lucide-react";
import { useState } from "react";
import { invitationsQuery, revokeInvitation } from "@/api/invitations";
import { useUser } from "@/api/session";
import type { Invitation } from "@/api/types";
import { Button } from "@/ui/Button";
import { formatDay } from "@/ui/format";
import { PageHeader, Row, RowSection } from "@/ui/Page";
import { EmptyState, Loaded } from "@/ui/states";
import { attempt } from "@/ui/toasts";
import { InviteDialog } from "./InviteDialog";

export function InvitationsPage() {
  const { is_admin } = useUser();
  const [inviting, setInviting] = useState(false);
  return (
    <>
      <PageHeader title="Invitations">
        {is_admin && (
          <Button variant="primary" icon={Plus} onPress={() => setInviting(true)}>
            New invitation
          </Button>
        )}
      </PageHeader>
      <div className="page-body">
        {is_admin ? (
          <OpenInvitations />
        ) : (
          <EmptyState icon={Lock} title="Only admins invite people">
            Ask an admin of this server for a link.
          </EmptyState>
        )}
      </div>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}

function OpenInvitations() {
  return (
    <Loaded query={useQuery(invitationsQuery)}>
      {(invitations) =>
        invitations.length === 0 ? (
          <EmptyState icon={UserPlus} title="No open invitations">
            An invitation is a link that lets one person create an account. Send it any way you like.
          </EmptyState>
        ) : (
          <RowSection title="Not used yet">
            {invitations.map((invitation) => (
              <InvitationRow key={invitation.id} invitation={invitation} />
            ))}
          </RowSection>
        )
      }
    </Loaded>
  );
}

function InvitationRow({ invitation: { id, board_name, role, expires_at } }: { invitation: Invitation }) {
  return (
    <Row
      mark={<Link2 className="faint" />}
      name={board_name ? `To ${board_name}, as ${role}` : "For an account only"}
      detail={`Expires ${formatDay(expires_at)}`}
    >
      <Button variant="ghost" onPress={() => attempt("The link still works", () => revokeInvitation(id))}>
        Withdraw
      </Button>
    </Row>
  );
}
