import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useUser } from "@/api/session";
import { PageHeader } from "@/ui/layout/Page";
import { AdminsOnly } from "./AdminsOnly";
import { MailSection } from "./MailSection";
import { PeopleSearch } from "./PeopleSearch";
import { PersonRow } from "./PersonRow";
import { SettingsPanel } from "./SettingsPanel";

export function AdminPage({ inviteButton, invitations }: { inviteButton: ReactNode; invitations: ReactNode }) {
  const { is_admin } = useUser();
  return (
    <>
      <PageHeader title="Admin">
        {is_admin && (
          <>
            <Link to="/admin/audit" className="button" data-variant="ghost">
              Audit log
            </Link>
            {inviteButton}
          </>
        )}
      </PageHeader>
      <AdminsOnly>
        <SettingsPanel />
        <MailSection />
        {invitations}
        <PeopleSearch title="People">{(account) => <PersonRow key={account.id} account={account} />}</PeopleSearch>
      </AdminsOnly>
    </>
  );
}
