import { useQuery } from "@tanstack/react-query";
import { useUser } from "@/api/session";
import { settingsQuery } from "@/api/settings";
import type { Board } from "@/api/types";
import { InviteButton } from "./InviteButton";
import { OpenInvitations } from "./OpenInvitations";

/** `typed` is what the owner has searched the accounts for. */
export function InviteToBoard({ boardId, typed }: { boardId: number; typed: string }) {
  const { is_admin } = useUser();
  const settings = useQuery(settingsQuery).data;
  if (!is_admin && !settings?.owners_invite_guests) {
    return typed && <p className="faint">Someone without an account needs an invitation from an admin.</p>;
  }
  return <InviteButton place={{ board_id: boardId }} addresses={typed.includes("@", 1) ? typed : ""} />;
}

export const BoardInvitations = ({ board }: { board: Board }) => <OpenInvitations boardId={board.id} />;
