import { useState } from "react";
import type { Account } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Form } from "@/ui/controls/Form";
import { Row } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { ConfirmationField, readConfirmation } from "./ConfirmationField";
import { RecoveryCodesDialog } from "./RecoveryCodesDialog";
import { SetupForm } from "./SetupForm";
import { removeSecondFactor, replaceRecoveryCodes } from "./second-factor";

export function SecondFactorRows({ account, required }: { account: Account; required: boolean }) {
  // The dialog on screen. A list is the recovery codes to show.
  const [open, setOpen] = useState<"set up" | "turn off" | "new codes" | string[]>();
  const close = () => setOpen(undefined);
  const { has_password, has_second_factor, recovery_codes_left } = account;

  return (
    <>
      {has_second_factor ? (
        <>
          <Row name="One-time codes" detail={required && has_password ? "On, as an admin requires" : "On"}>
            {!(required && has_password) && (
              <Button variant="ghost" onPress={() => setOpen("turn off")}>
                Turn off
              </Button>
            )}
            <Button onPress={() => setOpen("set up")}>Change app</Button>
          </Row>
          <Row name="Recovery codes" detail={`${recovery_codes_left || "None"} left`}>
            <Button onPress={() => setOpen("new codes")}>Make new codes</Button>
          </Row>
        </>
      ) : (
        <Row
          name="One-time codes"
          detail={has_password ? "Off. Signing in can also ask for a code from your phone." : "Left to your provider"}
        >
          {has_password && <Button onPress={() => setOpen("set up")}>Set up</Button>}
        </Row>
      )}
      {open === "set up" && (
        <Dialog title="Set up one-time codes" sticky onClose={close}>
          <SetupForm owner={account} onDone={setOpen} onCancel={close} />
        </Dialog>
      )}
      {open === "turn off" && (
        <Dialog title="Turn off one-time codes" onClose={close}>
          <Form
            danger
            submitLabel="Turn off"
            onSubmit={(field) => removeSecondFactor(readConfirmation(field)).then(close)}
            onCancel={close}
          >
            <p>Signing in will no longer ask for a code.</p>
            <ConfirmationField owner={account} autoFocus />
          </Form>
        </Dialog>
      )}
      {open === "new codes" && (
        <Dialog title="Make new recovery codes" onClose={close}>
          <Form
            submitLabel="Make codes"
            onSubmit={(field) => replaceRecoveryCodes(readConfirmation(field)).then(setOpen)}
            onCancel={close}
          >
            <p>The ones that you have now stop working.</p>
            <ConfirmationField owner={account} autoFocus />
          </Form>
        </Dialog>
      )}
      {Array.isArray(open) && <RecoveryCodesDialog codes={open} onClose={close} />}
    </>
  );
}
