import { TeamInvitations } from "@/features/invitations/TeamInvitations";
import { TeamPage } from "@/features/teams/TeamPage";

export const TeamRoute = () => <TeamPage invitations={(team) => <TeamInvitations teamId={team.id} />} />;
