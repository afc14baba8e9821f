import { MailPlus, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/controls/Button";
import { InviteDialog, type InviteDialogProps } from "./InviteDialog";

/** Without a place, it is the admin page's main button. */
export function InviteButton(props: Omit<InviteDialogProps, "onClose">) {
  const [open, setOpen] = useState(false);
  return (
    <>
      {props.place ? (
        <Button icon={MailPlus} className="invite-button" onPress={() => setOpen(true)}>
          Invite by email address
        </Button>
      ) : (
        <Button variant="primary" icon={Plus} onPress={() => setOpen(true)}>
          New invitation
        </Button>
      )}
      {open && <InviteDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
