import { useUser } from "@/api/session";
import { InviteButton } from "./InviteButton";
import { OpenInvitations } from "./OpenInvitations";

/** Only admins make colleagues' accounts, and a guest is on no team. */
export function TeamInvitations({ teamId }: { teamId: number }) {
  if (!useUser().is_admin) return null;
  return (
    <>
      <InviteButton place={{ team_id: teamId }} />
      <OpenInvitations teamId={teamId} />
    </>
  );
}
