import { useQuery } from "@tanstack/react-query";
import { useRouter } from "@tanstack/react-router";
import { Plus, Upload } from "lucide-react";
import { useRef, useState } from "react";
import { boardListQuery } from "@/api/boards";
import { useRefreshOn } from "@/api/live/digests";
import { useUser } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { PageHeader } from "@/ui/layout/Page";
import { useRowKeys } from "@/ui/layout/PagedRows";
import { Loaded } from "@/ui/layout/states";
import { BoardGroup } from "./BoardGroup";
import { groupBoards } from "./groups";
import { NewBoardDialog } from "./NewBoardDialog";
import { NoBoards } from "./NoBoards";
import { OpenBoards } from "./OpenBoards";
import { SampleBoardButton } from "./SampleBoardButton";

/** The sections share about this many rows, until someone asks for all of one. */
const rowsAtFirst = 40;
/** On busy boards, the counts are read again this seldom. */
const pauseMsPerBoard = 20;

/** The latest search, and the history entry that it was typed in, so that Back finds it again. */
let kept = { entry: "", search: "" };

export function BoardListPage({ onImport }: { onImport(): void }) {
  const entry = useRouter().history.location.state.key ?? "";
  const [search, setSearch] = useState(kept.entry === entry ? kept.search : "");
  const list = useQuery(boardListQuery);
  useRefreshOn(
    boardListQuery.queryKey,
    ({ hasBoard }) => hasBoard(() => true),
    (list.data?.length ?? 0) * pauseMsPerBoard,
  );
  const { is_guest } = useUser();
  const [creating, setCreating] = useState(false);
  const field = useRef<HTMLInputElement>(null);
  const empty = list.data?.length === 0;
  useRowKeys();
  const creatingCommands = [
    { name: "New board", icon: Plus, run: () => setCreating(true) },
    { name: "Import a board", icon: Upload, run: onImport },
  ];
  useCommands([{ shortcut: "filter", run: () => field.current?.select() }, ...(is_guest ? [] : creatingCommands)]);
  const actions = !is_guest && (
    <>
      <Button icon={Upload} onPress={onImport}>
        Import
      </Button>
      <Button variant={empty ? "secondary" : "primary"} icon={Plus} onPress={() => setCreating(true)}>
        New board
      </Button>
    </>
  );

  const words = search.trim();
  const groups = groupBoards(list.data ?? [], words);
  const first = Math.max(5, Math.floor(rowsAtFirst / groups.length));
  const noMatch = words && groups.length === 0 && (
    <p className="faint" role="status">
      No board matches “{words}”.
    </p>
  );
  return (
    <>
      <PageHeader title="Boards">{Boolean(list.data?.length) && actions}</PageHeader>
      <div className="page-body board-list">
        <Loaded query={list}>
          {() => (
            <>
              <input
                ref={field}
                type="search"
                className="input board-search"
                aria-label="Find a board"
                placeholder="Find a board"
                maxLength={200}
                value={search}
                onChange={({ target }) => {
                  kept = { entry, search: target.value };
                  setSearch(target.value);
                }}
                onKeyDown={(event) => {
                  const { key, nativeEvent } = event;
                  if (nativeEvent.isComposing || (key !== "Enter" && key !== "ArrowDown")) return;
                  event.preventDefault();
                  document.querySelector<HTMLElement>(".board-list .row-link")?.focus();
                }}
              />
              {empty && !words && <NoBoards actions={actions} />}
              {groups.map((group) => (
                <BoardGroup key={group.key} group={group} first={first} />
              ))}
              {is_guest ? noMatch : <OpenBoards search={words} ifNone={noMatch} />}
              {!empty && !words && !is_guest && (
                <div>
                  <SampleBoardButton variant="ghost" />
                </div>
              )}
            </>
          )}
        </Loaded>
      </div>
      {creating && <NewBoardDialog onClose={() => setCreating(false)} />}
    </>
  );
}
