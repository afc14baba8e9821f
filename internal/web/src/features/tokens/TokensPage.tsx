import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import type { Token } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { formatDay } from "@/ui/display/format";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { AgentSetup } from "./AgentSetup";
import { NewTokenDialog } from "./NewTokenDialog";
import { revokeToken, scopeNames, tokensQuery } from "./tokens";

export function TokensPage() {
  const [creating, setCreating] = useState(false);
  return (
    <>
      <PageHeader title="API tokens">
        <Button variant="primary" icon={Plus} onPress={() => setCreating(true)}>
          New token
        </Button>
      </PageHeader>
      <div className="page-body">
        <Loaded query={useQuery(tokensQuery)}>
          {(tokens) =>
            tokens.length === 0 ? (
              <EmptyState icon={KeyRound} title="No tokens yet">
                A token lets a script act as you, on the boards that you can see.
              </EmptyState>
            ) : (
              <RowSection title="Your tokens">
                {tokens.map((token) => (
                  <TokenRow key={token.id} token={token} />
                ))}
              </RowSection>
            )
          }
        </Loaded>
        <AgentSetup />
      </div>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
    </>
  );
}

function TokenRow({ token: { id, name, scope, board_ids, expires_at, last_used_at, paused } }: { token: Token }) {
  const boards = useQuery(boardListQuery).data;
  const reach = board_ids && boards ? [limitWords(boards.filter((board) => board_ids.includes(board.id)))] : [];
  const use = last_used_at ? `Last used ${formatDay(last_used_at)}` : "Never used";
  const revoke = () =>
    confirmThen({
      title: `Revoke “${name}”?`,
      consequence: "Scripts that use it stop working at once.",
      label: "Revoke token",
      action: () => revokeToken(id),
    });
  return (
    <Row
      mark={<KeyRound className="faint" />}
      name={name}
      wraps
      detail={[paused ? "Paused until you sign on again" : scopeNames[scope], expiry(expires_at), use, ...reach].join(
        " · ",
      )}
    >
      <Button variant="ghost" aria-label={`Revoke ${name}`} onPress={revoke}>
        Revoke
      </Button>
    </Row>
  );
}

function limitWords(boards: { name: string }[]): string {
  const names = boards.map(({ name }) => `“${name}”`);
  return names.length > 0 ? `Only ${names.join(", ")}` : "None of its boards is left";
}

function expiry(at: string | null): string {
  if (!at) return "No expiry";
  return `${Date.parse(at) < Date.now() ? "Expired" : "Expires"} ${formatDay(at)}`;
}
