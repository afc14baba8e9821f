import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { importedPeopleQuery } from "@/api/imported-people";
import { Row, RowSection } from "@/ui/layout/Page";

export type Invite = (boardId: number, addresses: string) => ReactNode;

/** Those who were matched to an address that no account has. Inviting is a step of its own, which not every owner may take. */
export function Awaited({ boardId, invite }: { boardId: number; invite: Invite }) {
  const awaited = useQuery(importedPeopleQuery(boardId)).data?.filter(({ awaited_email }) => awaited_email) ?? [];
  if (awaited.length === 0) return null;
  return (
    <RowSection title="Yet to join" level={3}>
      <Row
        name={awaited.map(({ name }) => name).join(", ")}
        detail="They get their cards when they join the board."
        wraps
      />
      <li className="row">{invite(boardId, awaited.map(({ awaited_email }) => awaited_email).join(", "))}</li>
    </RowSection>
  );
}
