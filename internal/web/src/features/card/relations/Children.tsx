import { useMutation } from "@tanstack/react-query";
import { ClockAlert, Link2, Plus, Triangle } from "lucide-react";
import { useState } from "react";
import { searchCards } from "@/api/card-lookup";
import { createCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import type { Card, LocatedCard } from "@/api/types";
import type { FieldProps } from "@/features/card/use-field";
import { Button } from "@/ui/controls/Button";
import { CardPicker } from "@/ui/controls/CardPicker";
import { Fact } from "@/ui/display/Fact";
import { counted, formatCount } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { ProgressBar } from "@/ui/display/ProgressBar";
import { pressed } from "@/ui/keyboard/keys";
import { confirmThen } from "@/ui/overlays/confirm";
import { AddLink } from "./AddLink";
import { ChildList } from "./ChildList";
import { attachChild, useChildren, useLinkable } from "./tree";
import "./tree.css";

export function Children({ board, card, editable }: FieldProps) {
  if (card.child_count === 0 && !editable) return null;
  return (
    <section className="card-children" aria-label="Children" tabIndex={-1}>
      {card.child_count > 0 && (
        <>
          <Figures card={card} />
          <ChildList board={board} parent={card} editable={editable} depth={0} />
        </>
      )}
      {editable && <Adding board={board} card={card} />}
    </section>
  );
}

function Figures({ card }: { card: Card }) {
  const { data } = useChildren(card.id, card.board_id);
  const overdue = data?.pages[0]?.overdue_descendants ?? 0;
  const estimates = formatCount(card.estimate_total);
  return (
    <div className="tree-figures">
      <h3>Children</h3>
      <span>
        {formatCount(card.children_done)} of {formatCount(card.children_total)} done
      </span>
      {card.estimate_total > 0 && (
        <Fact icon={Triangle} label={`Sum of estimates: ${estimates}`}>
          {estimates} estimated
        </Fact>
      )}
      {overdue > 0 && (
        <Fact icon={ClockAlert} label={counted(overdue, "overdue descendant")} tone="danger">
          {formatCount(overdue)} overdue
        </Fact>
      )}
      <span className="tree-progress">
        <ProgressBar percent={card.progress} />
        <span aria-hidden>{card.progress}%</span>
      </span>
    </div>
  );
}

function Adding({ board, card }: Omit<FieldProps, "editable">) {
  const [title, setTitle] = useDraft<string>(`card.${card.id}.child`);
  const [typing, setTyping] = useState(false);
  const linkable = useLinkable(card);
  const column = board.columns.find(({ kind }) => kind === "todo") ?? board.columns[0];
  const write = useMutation({ mutationFn: (send: () => Promise<unknown>) => send() });

  function create() {
    if (!column || !title?.trim() || write.isPending) return;
    setTyping(true);
    write.mutate(async () => {
      await createCard(column, { title: title.trim(), parent_id: card.id });
      // The next title may have been begun meanwhile.
      setTitle((now) => (now?.startsWith(title) ? now.slice(title.length) || null : now));
    });
  }

  function attach(child: LocatedCard) {
    const action = () => attachChild(card, child);
    if (child.parent_id === null) return write.mutate(action);
    const consequence = `“${child.title}” has a parent already, and will leave it.`;
    confirmThen({ title: "Move it under this card?", consequence, label: "Change its parent", action });
  }

  return (
    <>
      {column && (typing || title) && (
        <input
          // biome-ignore lint/a11y/noAutofocus: only when it was opened in order to type.
          autoFocus={typing}
          className="input"
          aria-label="New child’s title"
          placeholder={`A title. Enter adds it to ${column.name}.`}
          maxLength={1000}
          value={title ?? ""}
          onChange={({ target: { value } }) => {
            setTyping(true);
            if (write.isError) write.reset();
            setTitle(() => value || null);
          }}
          onKeyDown={(event) => {
            if (pressed(event, "Enter")) create();
          }}
        />
      )}
      {write.error && <Notice tone="danger">{write.error.message}</Notice>}
      <div className="tree-actions">
        <Button variant="ghost" icon={Plus} onPress={() => (title ? create() : setTyping(!typing))}>
          Add a child
        </Button>
        <CardPicker
          label="Card to attach"
          trigger={
            <Button variant="ghost" icon={Link2}>
              Add an existing card
            </Button>
          }
          search={searchCards}
          accept={(other) => linkable(other) && other.parent_id !== card.id}
          onPick={attach}
        />
        <AddLink card={card} />
      </div>
    </>
  );
}
