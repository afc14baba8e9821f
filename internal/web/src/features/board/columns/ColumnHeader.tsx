import { Archive, ArrowLeft, ArrowRight, ChevronsRightLeft, Copy, Ellipsis, Gauge, Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { canEdit } from "@/api/boards";
import { editColumn } from "@/api/columns";
import { useDraft } from "@/api/drafts";
import type { Anchor, Board, Column, ViewSpec } from "@/api/types";
import { kindNames } from "@/api/vocabulary";
import { useDragHandle } from "@/features/board/drag/drag-state";
import { IconButton } from "@/ui/controls/Button";
import { NameInput } from "@/ui/controls/NameInput";
import { formatCount } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { NotFetchedDialog } from "@/ui/layout/on-demand";
import { preloaded } from "@/ui/layout/preloaded";
import { Menu, MenuChoice, MenuItem, MenuSeparator, optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { toggleColumn } from "./collapse";
import { archiveWithUndo, moveColumnTo } from "./column-actions";
import { WipLimit } from "./WipLimit";

const ColumnSettings = preloaded(async () => (await import("./ColumnSettings")).ColumnSettings, NotFetchedDialog);
const ArchiveAllDialog = preloaded(async () => (await import("./ArchiveAllDialog")).ArchiveAllDialog, NotFetchedDialog);
const DuplicateColumn = preloaded(async () => (await import("./DuplicateColumn")).DuplicateColumn, NotFetchedDialog);

const kinds = optionsOf(kindNames).map((option) => ({ ...option, mark: <KindIcon kind={option.value} /> }));

interface Props {
  board: Board;
  spec: ViewSpec;
  column: Column;
  count: number;
  /** The count without the filters. */
  total: number;
  onAddCard?(): void;
}

export function ColumnHeader({ board, spec, column, count, total, onAddCard }: Props) {
  const editable = canEdit(board);
  const handle = useDragHandle({ kind: "column", column }, editable);
  const [renaming, setRenaming] = useState(false);
  const draft = useDraft<string>(`column.${column.id}.name`);
  const [settingsOpen, setSettingsOpen] = useState(false);
  const [archiving, setArchiving] = useState(false);
  const [duplicating, setDuplicating] = useState(false);

  return (
    <header className="column-header">
      {renaming ? (
        <NameInput
          label="Column name"
          name={column.name}
          draft={draft}
          onSave={(name) => editColumn(column, { name })}
          onClose={() => setRenaming(false)}
        />
      ) : (
        <div className="column-name" {...handle}>
          <KindIcon kind={column.kind} />
          <h2 className="truncate" title={column.name}>
            {column.name}
          </h2>
          <span className="column-count">{formatCount(count)}</span>
          <WipLimit column={column} count={count} total={total} />
        </div>
      )}
      {editable ? (
        <>
          <ColumnMenu
            board={board}
            column={column}
            onRename={() => setRenaming(true)}
            onOpenSettings={() => setSettingsOpen(true)}
            onArchiveAll={count > 0 ? () => setArchiving(true) : undefined}
            onDuplicate={() => setDuplicating(true)}
          />
          {archiving && <ArchiveAllDialog {...{ column, spec, count, total }} onClose={() => setArchiving(false)} />}
          {settingsOpen && <ColumnSettings column={column} onClose={() => setSettingsOpen(false)} />}
          {duplicating && <DuplicateColumn column={column} onClose={() => setDuplicating(false)} />}
          {onAddCard && (
            <IconButton icon={Plus} label={`Add a card at the top of ${column.name}`} onPress={onAddCard} />
          )}
        </>
      ) : (
        <IconButton
          icon={ChevronsRightLeft}
          label={`Collapse ${column.name}`}
          onPress={() => toggleColumn(column.id)}
        />
      )}
    </header>
  );
}

interface MenuProps extends Pick<Props, "board" | "column"> {
  onRename(): void;
  onOpenSettings(): void;
  onDuplicate(): void;
  onArchiveAll?(): void;
}

function ColumnMenu({ board, column, onRename, onOpenSettings, onDuplicate, onArchiveAll }: MenuProps) {
  const index = board.columns.indexOf(column);
  const [left, right] = [board.columns[index - 1], board.columns[index + 1]];
  const move = (anchor: Anchor) => moveColumnTo(column, anchor);
  // An open menu keeps the focus to itself, so it closes first.
  const collapse = () => setTimeout(() => toggleColumn(column.id));

  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Menu of ${column.name}`} />}>
      <MenuItem icon={Pencil} onAction={onRename}>
        Rename
      </MenuItem>
      <MenuItem icon={Gauge} onAction={onOpenSettings}>
        Limit and progress
      </MenuItem>
      <MenuItem icon={ChevronsRightLeft} shortcut="collapse" onAction={collapse}>
        Collapse
      </MenuItem>
      <MenuItem icon={ArrowLeft} isDisabled={!left} onAction={() => move({ before_id: left?.id })}>
        Move left
      </MenuItem>
      <MenuItem icon={ArrowRight} isDisabled={!right} onAction={() => move({ after_id: right?.id })}>
        Move right
      </MenuItem>
      <MenuSeparator />
      <MenuChoice
        label="Cards here are"
        options={kinds}
        value={column.kind}
        onChange={(kind) => attempt("The column was not changed", () => editColumn(column, { kind }))}
      />
      <MenuSeparator />
      <MenuItem icon={Copy} onAction={onDuplicate}>
        Duplicate column
      </MenuItem>
      <MenuItem icon={Archive} isDisabled={!onArchiveAll} onAction={onArchiveAll}>
        Archive all cards…
      </MenuItem>
      <MenuItem icon={Archive} onAction={() => archiveWithUndo(column)}>
        Archive column
      </MenuItem>
    </Menu>
  );
}
