import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useUser } from "@/api/session";
import { PageHeader } from "@/ui/layout/Page";
import { EmptyState } from "@/ui/layout/states";
import { MailSection } from "./MailSection";
import { PeopleSearch } from "./PeopleSearch";
import { PersonRow } from "./PersonRow";
import { SettingsPanel } from "./SettingsPanel";

export function AdminPage({ inviteButton, invitations }: { inviteButton: ReactNode; invitations: ReactNode }) {
  const { is_admin } = useUser();
  return (
    <>
      <PageHeader title="Admin">{is_admin && inviteButton}</PageHeader>
      <div className="page-body">
        {is_admin ? (
          <>
            <SettingsPanel />
            <MailSection />
            {invitations}
            <PeopleSearch title="People">{(account) => <PersonRow key={account.id} account={account} />}</PeopleSearch>
          </>
        ) : (
          <EmptyState icon={Lock} title="This page is for admins">
            They invite people, reset passwords and deactivate accounts.
          </EmptyState>
        )}
      </div>
    </>
  );
}
