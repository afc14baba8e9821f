import { useState } from "react";
import { Button } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { RowSection } from "@/ui/layout/Page";
import { BoardRow } from "./BoardRow";
import type { Group } from "./groups";

export function BoardGroup({ group: { title, boards }, first }: { group: Group; first: number }) {
  const [whole, setWhole] = useState(false);
  return (
    <div className="board-group">
      <RowSection title={title}>
        {(whole ? boards : boards.slice(0, first)).map((board) => (
          <BoardRow key={board.id} board={board} />
        ))}
      </RowSection>
      {boards.length > first && (
        <Button variant="ghost" aria-expanded={whole} onPress={() => setWhole(!whole)}>
          {whole ? "Show fewer" : `Show all ${formatCount(boards.length)}`}
        </Button>
      )}
    </div>
  );
}
