import { AdminPage } from "@/features/admin/AdminPage";
import { InviteButton } from "@/features/invitations/InviteButton";
import { OpenInvitations } from "@/features/invitations/OpenInvitations";

export const AdminRoute = () => <AdminPage inviteButton={<InviteButton />} invitations={<OpenInvitations />} />;
