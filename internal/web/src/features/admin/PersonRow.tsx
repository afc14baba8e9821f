import {
  AtSign,
  DoorClosed,
  DoorOpen,
  Ellipsis,
  KeyRound,
  Replace,
  ShieldCheck,
  ShieldOff,
  Smartphone,
  UserCheck,
  UserX,
} from "lucide-react";
import { type ComponentType, useState } from "react";
import { useUser } from "@/api/session";
import type { Account } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { counted } from "@/ui/display/format";
import { Row } from "@/ui/layout/Page";
import { confirmThen } from "@/ui/overlays/confirm";
import { Menu, MenuItem, MenuSeparator } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { editAccount, resetSecondFactor } from "./accounts";
import { AddressDialog, HandoverDialog, type PersonDialogProps, ResetDialog } from "./PersonDialogs";
import "./admin.css";

export function PersonRow({ account }: { account: Account }) {
  const { id, name, email, is_admin, is_guest, deactivated_at, boards_owned_alone } = account;
  const isMe = useUser().id === id;
  const [open, setOpen] = useState<{ Dialog: ComponentType<PersonDialogProps> }>();
  const leftBoards = deactivated_at !== null && boards_owned_alone > 0;
  const facts = [
    leftBoards && `${counted(boards_owned_alone, "board")} with no owner`,
    email,
    account.has_sign_on && (account.sign_on_lapsed ? "No longer confirmed by the provider" : "Single sign-on"),
    account.has_second_factor && "One-time codes",
  ];

  return (
    <Row
      mark={<Avatar id={id} name={name} picture={account.picture_id} />}
      name={isMe ? `${name} (you)` : name}
      detail={facts.filter(Boolean).join(" · ")}
    >
      {deactivated_at ? (
        <span className="account-status">Deactivated</span>
      ) : (
        is_admin && (
          <span className="account-status" data-admin>
            Admin
          </span>
        )
      )}
      {is_guest && <span className="account-status">Guest</span>}
      <Menu trigger={<IconButton icon={Ellipsis} label={`Manage ${name}`} />}>
        {leftBoards && (
          <MenuItem icon={Replace} onAction={() => setOpen({ Dialog: HandoverDialog })}>
            Hand over boards
          </MenuItem>
        )}
        {!deactivated_at && (
          <MenuItem icon={KeyRound} onAction={() => setOpen({ Dialog: ResetDialog })}>
            Reset sign-in
          </MenuItem>
        )}
        {account.has_second_factor && !isMe && (
          <MenuItem icon={Smartphone} onAction={() => resetCodes(account)}>
            Reset one-time codes
          </MenuItem>
        )}
        <MenuItem icon={AtSign} onAction={() => setOpen({ Dialog: AddressDialog })}>
          Change email address
        </MenuItem>
        {is_admin ? (
          <MenuItem icon={ShieldOff} onAction={() => demote(account)}>
            Remove admin rights
          </MenuItem>
        ) : (
          !deactivated_at &&
          !is_guest && (
            <MenuItem icon={ShieldCheck} onAction={() => promote(account)}>
              Make admin
            </MenuItem>
          )
        )}
        {!is_admin && (
          <MenuItem icon={is_guest ? DoorOpen : DoorClosed} onAction={() => (is_guest ? endGuest : makeGuest)(account)}>
            {is_guest ? "Make full account" : "Make guest"}
          </MenuItem>
        )}
        {!isMe && <MenuSeparator />}
        {deactivated_at ? (
          <MenuItem icon={UserCheck} onAction={() => reactivate(account)}>
            Reactivate
          </MenuItem>
        ) : (
          !isMe && (
            <MenuItem icon={UserX} onAction={() => deactivate(account)}>
              Deactivate
            </MenuItem>
          )
        )}
      </Menu>
      {open && <open.Dialog account={account} onClose={() => setOpen(undefined)} />}
    </Row>
  );
}

const resetCodes = ({ id, name }: Account) =>
  confirmThen({
    title: `Reset the one-time codes of ${name}?`,
    consequence:
      "They are signed out everywhere, and can then sign in without a code. Make sure that it is they who asked.",
    label: "Reset codes",
    action: () => resetSecondFactor(id),
  });

const promote = ({ id, name }: Account) =>
  confirmThen({
    title: `Make ${name} an admin?`,
    consequence: "An admin can invite people, and can reset or deactivate any account, yours too.",
    label: "Make admin",
    action: () => editAccount(id, { is_admin: true }),
  });

const demote = ({ id, name }: Account) =>
  confirmThen({
    title: `Remove admin rights from ${name}?`,
    consequence: "The invitations and reset links that they made stop working.",
    label: "Remove rights",
    action: () => editAccount(id, { is_admin: false }),
  });

const makeGuest = ({ id, name }: Account) =>
  confirmThen({
    title: `Make ${name} a guest?`,
    consequence:
      "A guest sees only the boards that they are added to, and the people on those. They cannot create, join, own or export boards. They leave their teams, and the boards that they had through them.",
    label: "Make guest",
    action: () => editAccount(id, { is_guest: true }),
  });

const endGuest = ({ id, name }: Account) =>
  confirmThen({
    title: `Give ${name} a full account?`,
    consequence: "They can then find everyone here, and create, join and export boards.",
    label: "Make full account",
    action: () => editAccount(id, { is_guest: false }),
  });

function deactivate({ id, name, boards_owned_alone }: Account) {
  const boards =
    boards_owned_alone > 0
      ? ` They are the only owner of ${counted(boards_owned_alone, "board")}, which you can then hand over.`
      : "";
  confirmThen({
    title: `Deactivate ${name}?`,
    consequence: `They are signed out at once, and their API tokens, webhooks and connections to repositories stop. What they wrote stays.${boards}`,
    label: "Deactivate",
    action: () => editAccount(id, { active: false }),
  });
}

const reactivate = ({ id, name }: Account) =>
  attempt(`${name} is still deactivated`, () => editAccount(id, { active: true }));
