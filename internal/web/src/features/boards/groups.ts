import { fewBoards, latestFirst } from "@/api/board-list";
import type { BoardSummary } from "@/api/types";
import { foldText } from "@/ui/display/format";

export interface Group {
  key: string;
  title: string;
  boards: BoardSummary[];
}

const mostRecent = 5;

/** Sorts boards into the list's sections. A board is under each of its teams; a search lists each match once. */
export function groupBoards(boards: BoardSummary[], search: string): Group[] {
  const words = foldText(search).split(/\s+/).filter(Boolean);
  const found = boards.filter((board) => matches(board, words));
  const active = found.filter((board) => !board.archived_at);
  const archived = found.filter((board) => board.archived_at);
  const groups = words.length > 0 ? [group("Your boards", active)] : [...shortcuts(active), ...byTeam(active)];
  return [...groups, group("Archived", archived)].filter(({ boards }) => boards.length > 0);
}

const group = (title: string, boards: BoardSummary[], key = title): Group => ({ key, title, boards });

function matches({ name, description = "", teams }: BoardSummary, words: string[]): boolean {
  const text = foldText([name, description, ...teams.map((team) => team.name)].join(" "));
  return words.every((word) => text.includes(word));
}

function shortcuts(boards: BoardSummary[]): Group[] {
  const starred = boards.filter((board) => board.starred);
  const opened = boards.length > fewBoards ? boards.filter((board) => board.opened_at && !board.starred) : [];
  return [group("Starred", starred), group("Recent", latestFirst(opened).slice(0, mostRecent))];
}

function byTeam(boards: BoardSummary[]): Group[] {
  const teams = new Map<number, Group>();
  for (const board of boards) {
    for (const { id, name } of board.teams) {
      const team = teams.get(id) ?? group(name, [], `team-${id}`);
      teams.set(id, team);
      team.boards.push(board);
    }
  }
  const rest = boards.filter((board) => board.teams.length === 0);
  return [
    ...[...teams.values()].sort((a, b) => a.title.localeCompare(b.title)),
    group(teams.size > 0 ? "Other boards" : "Active", rest),
  ];
}
