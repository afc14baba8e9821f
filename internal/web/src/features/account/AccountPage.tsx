import { useQuery } from "@tanstack/react-query";
import { type ComponentType, useState } from "react";
import { instanceQuery } from "@/api/instance";
import { settingsQuery } from "@/api/settings";
import { Button } from "@/ui/controls/Button";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { type AccountDialogProps, ConnectDialog, NameDialog, PasswordDialog } from "./AccountDialogs";
import { MailPreferences } from "./MailPreferences";
import { ownAccountQuery } from "./own-account";
import { PictureRow } from "./PictureRow";
import { SecondFactorRows } from "./SecondFactorRows";
import { SessionList } from "./SessionList";

export function AccountPage() {
  const account = useQuery(ownAccountQuery);
  const instance = useQuery(instanceQuery).data;
  const required = useQuery(settingsQuery).data?.require_second_factor ?? false;
  const [open, setOpen] = useState<{ Dialog: ComponentType<AccountDialogProps> }>();
  const opener = (Dialog: ComponentType<AccountDialogProps>, label: string) => (
    <Button onPress={() => setOpen({ Dialog })}>{label}</Button>
  );

  return (
    <>
      <PageHeader title="Your account" />
      <div className="page-body">
        <Loaded query={account}>
          {(shown) => (
            <>
              <RowSection title="Profile">
                <PictureRow />
                <Row name={shown.name} detail={`Mentioned as @${shown.handle}`}>
                  {opener(NameDialog, "Change name")}
                </Row>
                <Row name={shown.email} detail="Only you and admins see it. An admin can change it." />
              </RowSection>
              {instance?.mail && <MailPreferences />}
              <RowSection title="Signing in">
                {instance?.passwords !== false && (
                  <Row
                    name="Password"
                    detail={shown.has_password ? undefined : "None. An admin's reset link can set one."}
                  >
                    {shown.has_password && opener(PasswordDialog, "Change password")}
                  </Row>
                )}
                {instance?.sign_on && (
                  <Row
                    name={`Sign in with ${instance.sign_on}`}
                    detail={shown.has_sign_on ? "Connected" : "Not connected"}
                  >
                    {!shown.has_sign_on && shown.has_password && opener(ConnectDialog, "Connect")}
                  </Row>
                )}
                {(instance?.passwords !== false || shown.has_second_factor || required) && (
                  <SecondFactorRows account={shown} required={required} />
                )}
              </RowSection>
              <SessionList />
            </>
          )}
        </Loaded>
      </div>
      {open && account.data && <open.Dialog account={account.data} onClose={() => setOpen(undefined)} />}
    </>
  );
}
