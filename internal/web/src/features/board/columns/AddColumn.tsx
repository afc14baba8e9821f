import { Plus } from "lucide-react";
import { useState } from "react";
import { createColumn } from "@/api/columns";
import { useDraft } from "@/api/drafts";
import type { Board } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { NameInput } from "@/ui/controls/NameInput";

export function AddColumn({ board }: { board: Board }) {
  const [naming, setNaming] = useState(false);
  const draft = useDraft<string>(`board.${board.id}.new-column`);
  return (
    <div className="add-column">
      {naming ? (
        <NameInput
          label="Column name"
          draft={draft}
          onSave={(name) => createColumn(board.id, { name })}
          onClose={() => setNaming(false)}
        />
      ) : (
        <Button variant="ghost" icon={Plus} onPress={() => setNaming(true)}>
          Add column
        </Button>
      )}
    </div>
  );
}
