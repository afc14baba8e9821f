import { Lock, Plus } from "lucide-react";
import { useState } from "react";
import { useUser } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { PageHeader } from "@/ui/layout/Page";
import { EmptyState } from "@/ui/layout/states";
import { InviteDialog } from "./InviteDialog";
import { OpenInvitations } from "./OpenInvitations";
import { PeopleSearch } from "./PeopleSearch";
import { PersonRow } from "./PersonRow";
import { SettingsPanel } from "./SettingsPanel";

export function AdminPage() {
  const { is_admin } = useUser();
  const [inviting, setInviting] = useState(false);
  return (
    <>
      <PageHeader title="Admin">
        {is_admin && (
          <Button variant="primary" icon={Plus} onPress={() => setInviting(true)}>
            New invitation
          </Button>
        )}
      </PageHeader>
      <div className="page-body">
        {is_admin ? (
          <>
            <SettingsPanel />
            <OpenInvitations />
            <PeopleSearch title="People">{(account) => <PersonRow key={account.id} account={account} />}</PeopleSearch>
          </>
        ) : (
          <EmptyState icon={Lock} title="This page is for admins">
            They invite people, reset passwords and deactivate accounts.
          </EmptyState>
        )}
      </div>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </>
  );
}
