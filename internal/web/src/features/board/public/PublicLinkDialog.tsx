import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { changeBoard } from "@/api/boards";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { Board, PublicLink } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { CopyField } from "@/ui/controls/CopyField";
import { formatDay } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { Dialog } from "@/ui/overlays/Dialog";

const path = "/api/v1/boards/{id}/public-link";

const linkQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.board(id), "public link"],
    queryFn: () => unwrap(api.GET(path, byId(id))),
    gcTime: 0, // or an ended link could be copied while the next is on its way
  });

const createLink = (id: number, replace: boolean) =>
  changeBoard(id, unwrap(api.POST(path, { ...byId(id), body: { replace } })));

export function PublicLinkDialog({ board, onClose }: { board: Board; onClose(): void }) {
  return (
    <Dialog title="Public link" onClose={onClose}>
      <p>
        Anyone with the link can follow this board without signing in. They see its columns, cards, labels, due dates
        and descriptions, with their images.
      </p>
      <p className="faint">They do not see comments, history, people, notes, other files or what is archived.</p>
      <Loaded query={useQuery(linkQuery(board.id))}>
        {(link) =>
          link.created_at ? (
            <OpenLink board={board} link={link} madeAt={link.created_at} />
          ) : link.allowed ? (
            <NoLink boardId={board.id} />
          ) : (
            <Notice tone="warning">An admin has turned public links off.</Notice>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function NoLink({ boardId }: { boardId: number }) {
  const { mutate, isPending, error } = useMutation({ mutationFn: () => createLink(boardId, false) });
  return (
    <>
      {error && <Notice tone="danger">{error.message}</Notice>}
      <div className="actions">
        <Button variant="primary" icon={Globe} busy={isPending} onPress={() => isPending || mutate()}>
          Create link
        </Button>
      </div>
    </>
  );
}

function OpenLink({ board: { id, archived_at }, link, madeAt }: { board: Board; link: PublicLink; madeAt: string }) {
  const replace = () =>
    confirmThen({
      title: "Replace the link?",
      consequence: "The old link stops working at once, also on pages that are open.",
      label: "Replace link",
      action: () => createLink(id, true),
    });
  const revoke = () =>
    confirmThen({
      title: "Turn the link off?",
      consequence: "It stops working at once, also on pages that are open. A later link will be a different one.",
      label: "Turn off link",
      action: () => changeBoard(id, unwrap(api.DELETE(path, byId(id)))),
    });

  return (
    <>
      {link.url ? (
        <CopyField label="Link" value={link.url} autoFocus />
      ) : (
        <Notice tone="warning">The link works, but cannot be shown: the server’s encryption key has changed.</Notice>
      )}
      {archived_at && <Notice tone="warning">The link shows nothing until the board is restored.</Notice>}
      <small className="faint">
        Made by {link.created_by_name} on {formatDay(madeAt)}
      </small>
      <div className="actions">
        {!archived_at && <Button onPress={replace}>Replace</Button>}
        <Button onPress={revoke}>Turn off</Button>
      </div>
    </>
  );
}
