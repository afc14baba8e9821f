import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { canEdit } from "@/api/boards";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { useUser } from "@/api/session";
import type { Board, Member } from "@/api/types";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { counted } from "@/ui/display/format";
import { Row } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { removeMember } from "./members";

const nobody = 0;

interface Props {
  board: Board;
  member: Member;
  onClose(): void;
}

function describeLoss({ name, join_role, archived_at }: Board, member: Member, isMe: boolean): string {
  const canRejoin = join_role && !archived_at && !member.is_guest && !member.deactivated;
  const rejoin = `“${name}” is open to the company, so ${isMe ? "you" : "they"} can join it again, as ${join_role}.`;
  if (isMe) return canRejoin ? rejoin : `You will not see “${name}” again unless an owner adds you back.`;
  return `The board closes for them at once. What they wrote stays. ${canRejoin ? rejoin : ""}`.trim();
}

function describeCards({ total, open }: { total: number; open: number }, isMe: boolean): string {
  const have = isMe ? "You have" : "They have";
  if (total === 0) return `${have} no cards here.`;
  const closed = total - open;
  const cards = [open > 0 && counted(open, "open card"), closed > 0 && counted(closed, "finished or archived card")];
  return `${have} ${cards.filter(Boolean).join(" and ")}, and will be taken off ${total === 1 ? "it" : "them"}.`;
}

/** Also for leaving, which is removing oneself. */
export function RemoveMemberDialog({ board, member, onClose }: Props) {
  const navigate = useNavigate();
  const isMe = useUser().id === member.id;
  const cardCount = useQuery({
    queryKey: [...keys.cardsOf(board.id), "card-count", member.id],
    queryFn() {
      const params = { path: { id: board.id, user_id: member.id } };
      return unwrap(api.GET("/api/v1/boards/{id}/members/{user_id}/card-count", { params }));
    },
    gcTime: 0,
  });
  const candidates = canEdit(board)
    ? board.members.filter((other) => other.id !== member.id && !other.deactivated)
    : [];
  const [chosenId, setChosenId] = useState(nobody);
  const successor = candidates.find(({ id }) => id === chosenId);

  async function remove() {
    await removeMember(board.id, member.id, successor?.id);
    if (isMe) await navigate({ to: "/" });
  }

  return (
    <Dialog title={isMe ? "Leave this board?" : `Remove ${member.name}?`} onClose={onClose}>
      <Loaded query={cardCount}>
        {(count) => (
          <Form danger submitLabel={isMe ? "Leave board" : "Remove member"} onSubmit={remove} onCancel={onClose}>
            <p>{describeLoss(board, member, isMe)}</p>
            <p>{describeCards(count, isMe)}</p>
            {count.open > 0 && candidates.length > 0 && (
              <ul className="rows">
                <Row name="Hand open cards to">
                  <Select
                    label="Hand open cards to"
                    options={[
                      { value: nobody, name: "Nobody" },
                      ...candidates.map(({ id, name }) => ({ value: id, name })),
                    ]}
                    value={successor?.id ?? nobody}
                    onChange={setChosenId}
                  />
                </Row>
              </ul>
            )}
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}
