import { useQuery } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import type { Invitation } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { formatDay } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { Row, RowSection } from "@/ui/layout/Page";
import { attempt } from "@/ui/overlays/toasts";
import { invitationsQuery, revokeInvitation } from "./invitations";

export function OpenInvitations() {
  const { data: invitations, error } = useQuery(invitationsQuery);
  if (!invitations) return error && <Notice tone="danger">The open invitations did not load. {error.message}</Notice>;
  if (invitations.length === 0) return null;
  return (
    <RowSection title="Open invitations">
      {invitations.map((invitation) => (
        <InvitationRow key={invitation.id} invitation={invitation} />
      ))}
    </RowSection>
  );
}

function InvitationRow({ invitation: { id, invited_by, board_name, role, expires_at } }: { invitation: Invitation }) {
  return (
    <Row
      mark={<Link2 className="faint" />}
      name={board_name ? `To ${board_name}, as ${role}` : "For an account"}
      detail={`Expires ${formatDay(expires_at)} · From ${invited_by}`}
    >
      <Button variant="ghost" onPress={() => attempt("The link still works", () => revokeInvitation(id))}>
        Withdraw
      </Button>
    </Row>
  );
}
