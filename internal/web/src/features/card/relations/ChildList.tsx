import { ChevronDown, ChevronRight, Lock, PinOff, Unlink } from "lucide-react";
import { useState } from "react";
import { unseenCard } from "@/api/card-name";
import { useDraft } from "@/api/drafts";
import type { Board, Card, Child, LocatedCard } from "@/api/types";
import { placeOf } from "@/api/vocabulary";
import { IconButton } from "@/ui/controls/Button";
import { InlineInput } from "@/ui/controls/InlineInput";
import { DueDate } from "@/ui/display/DueDate";
import { KindIcon } from "@/ui/display/KindIcon";
import { ShowMore } from "@/ui/layout/ShowMore";
import { Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { keepFocusInside } from "@/ui/overlays/keep-focus-inside";
import { attempt } from "@/ui/overlays/toasts";
import { CardLink } from "./CardLink";
import { detachChild, detachWithUndo, setShare, useChildren, useLinkable } from "./tree";

interface Props {
  /** The board that the dialog is on. */
  board: Board;
  parent: Card;
  editable: boolean;
  depth: number;
}

export function ChildList(props: Props) {
  const { board, parent, editable, depth } = props;
  const query = useChildren(parent.id, board.id);
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <div
          className="tree"
          data-shares={board.rollup === "shares" || undefined}
          data-editable={editable || undefined}
        >
          {depth === 0 && (
            <div className="tree-row tree-heads" aria-hidden>
              <span className="tree-figure">Progress</span>
              {board.rollup === "shares" && <span className="tree-share">Share</span>}
              {editable && <span className="tree-detach" />}
            </div>
          )}
          <ul aria-label={`Children of ${parent.title}`}>
            {pages.flatMap((page) =>
              page.children.map((child) => <ChildRow key={child.id} {...props} child={child} />),
            )}
          </ul>
          <ShowMore pages={query}>Show more children</ShowMore>
        </div>
      )}
    </Loaded>
  );
}

function ChildRow({ child, ...list }: Props & { child: Child }) {
  const { board, parent, editable, depth } = list;
  const { card } = child;
  const linkable = useLinkable(parent);
  const [expanded, setExpanded] = useState(false);
  const name = card?.title ?? "the hidden card";
  const isParent = card !== undefined && card.child_count > 0;
  return (
    <li>
      <div className="tree-row" data-left-out={!child.counted || undefined}>
        <div className="tree-name">
          {isParent && (
            <IconButton
              icon={expanded ? ChevronDown : ChevronRight}
              label={`Children of ${name}`}
              aria-expanded={expanded}
              onPress={() => setExpanded(!expanded)}
            />
          )}
          {card ? <Named card={card} board={board} /> : <Unseen />}
        </div>
        <span className="tree-figure" title={child.counted ? "Progress" : "Dropped, or archived unfinished"}>
          {child.counted ? `${child.progress}%` : "Left out"}
        </span>
        {board.rollup === "shares" && (
          <span className="tree-share">{depth === 0 && <Share {...{ parent, child, name, editable }} />}</span>
        )}
        {editable && (
          <span className="tree-detach">
            {depth === 0 && (
              <IconButton
                icon={Unlink}
                label={`Detach ${name}`}
                onPress={keepFocusInside(() => detach(parent, child, linkable))}
              />
            )}
          </span>
        )}
      </div>
      {isParent && expanded && <ChildList {...list} parent={card} depth={depth + 1} />}
    </li>
  );
}

export function Named({ card, board }: { card: LocatedCard; board: Board }) {
  const isHere = card.board_id === board.id;
  const place = [card.key, !isHere && card.board_name, placeOf(card)];
  return (
    <>
      <KindIcon kind={card.column_kind} />
      <CardLink card={card} from={board.id} />
      <small className="truncate">{place.filter(Boolean).join(" · ")}</small>
      {card.overdue && card.due_date && <DueDate date={card.due_date} today={card.board_today} overdue />}
    </>
  );
}

export function Unseen() {
  return (
    <>
      <Lock />
      <span className="faint truncate">{unseenCard}</span>
    </>
  );
}

function Share({ parent, child, name, editable }: { parent: Card; child: Child; name: string; editable: boolean }) {
  const text = String(Number(child.share.toFixed(2)));
  const draft = useDraft<string>(`card.${parent.id}.share.${child.id}`);
  if (!editable) return <span title="Share">{text}</span>;
  const failure = "The share was not changed";
  return (
    <>
      {child.share_pinned && (
        <IconButton
          icon={PinOff}
          label={`Return ${name} to the even split`}
          onPress={keepFocusInside(() => attempt(failure, () => setShare(parent, child.id, null)))}
        />
      )}
      <InlineInput
        label={`Share of ${name}`}
        inputMode="numeric"
        value={text}
        draft={draft}
        failure={failure}
        onSave={async (typed) => setShare(parent, child.id, parseShare(typed))}
      />
    </>
  );
}

function parseShare(typed: string): number | null {
  if (typed === "") return null;
  if (/^\d+$/.test(typed) && Number(typed) <= 100) return Number(typed);
  throw new Error("A share is a whole number from 0 to 100. Leave it empty for an even split.");
}

/** Attaching it again takes the right to edit the child, which detaching does not. */
function detach(parent: Card, { id, card }: Child, linkable: (card: LocatedCard) => boolean) {
  if (card && linkable(card)) return detachWithUndo(card, parent);
  const reason = card ? "You cannot edit it" : "It is on a board that you cannot see";
  confirmThen({
    title: "Detach this card?",
    consequence: `${reason}, so you will not be able to attach it again.`,
    label: "Detach",
    action: () => detachChild(parent, id),
  });
}
