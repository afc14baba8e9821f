import { useQuery } from "@tanstack/react-query";
import { type ComponentType, useState } from "react";
import { instanceQuery } from "@/api/instance";
import { Button } from "@/ui/controls/Button";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { type AccountDialogProps, ConnectDialog, NameDialog, PasswordDialog } from "./AccountDialogs";
import { ownAccountQuery } from "./own-account";

export function AccountPage() {
  const account = useQuery(ownAccountQuery);
  const instance = useQuery(instanceQuery).data;
  const [open, setOpen] = useState<{ Dialog: ComponentType<AccountDialogProps> }>();
  const opener = (Dialog: ComponentType<AccountDialogProps>, label: string) => (
    <Button onPress={() => setOpen({ Dialog })}>{label}</Button>
  );

  return (
    <>
      <PageHeader title="Your account" />
      <div className="page-body">
        <Loaded query={account}>
          {({ name, handle, email, has_password, has_sign_on }) => (
            <>
              <RowSection title="Profile">
                <Row name={name} detail={`Mentioned as @${handle}`}>
                  {opener(NameDialog, "Change name")}
                </Row>
                <Row name={email} detail="Only you and admins see it. An admin can change it." />
              </RowSection>
              <RowSection title="Signing in">
                {instance?.passwords !== false && (
                  <Row name="Password" detail={has_password ? undefined : "None. An admin's reset link can set one."}>
                    {has_password && opener(PasswordDialog, "Change password")}
                  </Row>
                )}
                {instance?.sign_on && (
                  <Row name={`Sign in with ${instance.sign_on}`} detail={has_sign_on ? "Connected" : "Not connected"}>
                    {!has_sign_on && has_password && opener(ConnectDialog, "Connect")}
                  </Row>
                )}
              </RowSection>
            </>
          )}
        </Loaded>
      </div>
      {open && account.data && <open.Dialog account={account.data} onClose={() => setOpen(undefined)} />}
    </>
  );
}
