import { Handle, type NodeProps, NodeResizer, Position } from "@xyflow/react";
import { use, useEffect, useRef, useState } from "react";
import { useLocatedCard } from "@/api/card-lookup";
import { placeOf } from "@/api/vocabulary";
import { KindIcon } from "@/ui/display/KindIcon";
import { focusAtEnd, pressed } from "@/ui/keyboard/keys";
import { leastSize } from "./drawing";
import { type FigureNode, SurfaceContext } from "./flow";
import { useFittedText } from "./use-fitted-text";

export function FigureView({ id, data, selected }: NodeProps<FigureNode>) {
  const { kind, color, text, cardId } = data;
  const figure = useRef<HTMLDivElement>(null);
  useFittedText(figure, data);
  const { editing } = use(SurfaceContext);
  return (
    <>
      <div ref={figure} className="figure" data-kind={kind} data-color={color}>
        {kind === "diamond" && (
          <svg viewBox="0 0 2 2" preserveAspectRatio="none" aria-hidden>
            <path d="M1 0 2 1 1 2 0 1z" />
          </svg>
        )}
        {kind === "card" ? (
          cardId ? (
            <CardReference id={cardId} />
          ) : (
            <MissingCard />
          )
        ) : editing?.typingIn === id ? (
          <Typing text={text} onType={(typed) => editing.type(id, typed)} onDone={editing.stopTyping} />
        ) : (
          <p>{text}</p>
        )}
      </div>
      {editing && selected && <NodeResizer minWidth={leastSize} minHeight={leastSize} onResizeEnd={editing.settle} />}
      {Object.values(Position).map((side) => (
        <Handle key={side} id={side} type="source" position={side} isConnectable={Boolean(editing)} aria-hidden />
      ))}
    </>
  );
}

function Typing({ text, onType, onDone }: { text: string; onType(text: string): void; onDone(): void }) {
  // React Flow hands the text back a render late, which would throw the caret to the end.
  const [typed, setTyped] = useState(text);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => focusAtEnd(field.current), []);
  return (
    <textarea
      ref={field}
      className="text-area nodrag nopan nowheel"
      aria-label="Text"
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        onType(target.value);
      }}
      onBlur={onDone}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (pressed(event, "Escape") || (pressed(event, "Enter") && (event.ctrlKey || event.metaKey)))
          event.currentTarget.closest<HTMLElement>(".react-flow__node")?.focus();
      }}
    />
  );
}

function CardReference({ id }: { id: number }) {
  const { openCard } = use(SurfaceContext);
  const card = useLocatedCard(id);
  if (card === undefined) return <small>Loading…</small>;
  if (card === null) return <MissingCard />;
  return (
    <>
      <small>
        <KindIcon kind={card.column_kind} />
        <span className="truncate">
          {card.key} · {placeOf(card)}
        </span>
        {openCard && (
          <button type="button" className="nodrag nopan" aria-label={`Open ${card.title}`} onClick={() => openCard(id)}>
            Open
          </button>
        )}
      </small>
      <p>{card.title}</p>
    </>
  );
}

const MissingCard = () => <small>A card that was deleted, or that you cannot see</small>;
