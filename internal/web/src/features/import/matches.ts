import { changeBoard } from "@/api/boards";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { ImportedPerson, Person } from "@/api/types";
import { counted } from "@/ui/display/format";

export type Account = Pick<Person, "id" | "name" | "picture_id">;

/** An account, the address of someone who is yet to join, or nobody. */
export type Match = Account | string | null;

export type Matches = Record<string, Match>;

/** The server's limit. */
const mostPerRequest = 200;

/** What the server has for a person. */
export function savedMatch({ user_id, awaited_email }: ImportedPerson, known: readonly Account[]): Match {
  if (user_id === undefined) return awaited_email ?? null;
  return known.find(({ id }) => id === user_id) ?? { id: user_id, name: "A member" };
}

export const idOrAddress = (match: Match) => (typeof match === "string" ? match : (match?.id ?? null));

export const describeWork = ({ cards, comments, actions }: ImportedPerson) =>
  Object.entries({ card: cards, comment: comments, change: actions })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun))
    .join(", ");

export async function saveMatches(boardId: number, chosen: Matches): Promise<void> {
  const all = Object.entries(chosen).map(([name, match]) =>
    typeof match === "string" ? { name, email: match } : { name, user_id: match?.id },
  );
  while (all.length > 0) {
    const body = { matches: all.splice(0, mostPerRequest) };
    const request = api.POST("/api/v1/boards/{id}/imported-people/match", { ...byId(boardId), body });
    await changeBoard(boardId, unwrap(request));
  }
}

export const claimName = (boardId: number, name: string) =>
  changeBoard(
    boardId,
    unwrap(api.POST("/api/v1/boards/{id}/imported-people/claim", { ...byId(boardId), body: { name } })),
  );
