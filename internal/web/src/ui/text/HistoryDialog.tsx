import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { ListBox, ListBoxItem } from "react-aria-components";
import { Button } from "@/ui/controls/Button";
import { formatMoment } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { ErrorState, Loaded, Skeleton } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { Dialog } from "@/ui/overlays/Dialog";
import { Differences } from "./Differences";
import type { HistoryProps, RestoreAction } from "./history";
import "./history.css";

type Props = HistoryProps & { onClose(): void };

export default function HistoryDialog(props: Props) {
  const { revisions, onClose } = props;
  const [chosen, setChosen] = useState(revisions.current);
  const list = useInfiniteQuery({
    queryKey: [...revisions.key, "up to", revisions.current],
    queryFn: ({ pageParam }) => revisions.list(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
  });

  return (
    <Dialog title="Versions" shape="wide" onClose={onClose}>
      {!list.data && (list.error ? <ErrorState error={list.error} onRetry={list.refetch} /> : <Skeleton />)}
      {list.data && (
        <div className="versions">
          <div className="versions-list">
            <ListBox
              aria-label="Versions"
              selectionMode="single"
              selectionBehavior="replace"
              disallowEmptySelection
              escapeKeyBehavior="none"
              selectedKeys={[chosen]}
              onSelectionChange={([version]) => setChosen(Number(version))}
            >
              {list.data.pages
                .flatMap((page) => page.revisions)
                .map(({ version, saved_at, saved_by_name, set_aside }) => (
                  <ListBoxItem key={version} id={version} textValue={`Version ${version}`}>
                    <span>
                      Version {version}
                      {version === revisions.current && " (current)"}
                      {set_aside && " (set aside)"}
                    </span>
                    <small className="truncate">
                      {[formatMoment(saved_at), saved_by_name].filter(Boolean).join(" · ")}
                    </small>
                  </ListBoxItem>
                ))}
            </ListBox>
            {list.hasNextPage && (
              <Button
                variant="ghost"
                busy={list.isFetching}
                onPress={() => list.fetchNextPage({ cancelRefetch: false })}
              >
                Show older
              </Button>
            )}
          </div>
          <Version key={chosen} {...props} version={chosen} />
        </div>
      )}
    </Dialog>
  );
}

/** The last version before this one that was ever current. */
async function readBefore(revisions: HistoryProps["revisions"], version: number) {
  const before = await revisions.read(version - 1);
  return before.set_aside ? revisions.read(version - 2) : before;
}

function Version({ revisions, version, draw, restoreActions, onClose }: Props & { version: number }) {
  const compared = !draw && version > 1;
  const query = useQuery({
    queryKey: [...revisions.key, version],
    queryFn: () => Promise.all([revisions.read(version), compared ? readBefore(revisions, version) : undefined]),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const restore = useMutation({ mutationFn: (action: RestoreAction) => action.run(), onSuccess: onClose });

  function start(action: RestoreAction) {
    if (restore.isPending) return;
    if (!action.replacesDraft) return restore.mutate(action);
    confirmThen({
      title: "Replace your unsaved changes?",
      consequence: `Version ${version} takes their place. What you typed is kept in Versions.`,
      label: "Replace and restore",
      action: () => action.run().then(onClose),
    });
  }

  return (
    <div className="version">
      <Loaded query={query}>
        {([revision, before]) => (
          <>
            <div className="actions">
              <span className="faint">
                {revision.set_aside && "Not chosen, and never current. "}
                {before ? `Changes since version ${before.version}` : `Version ${version}`}
              </span>
              {version !== revisions.current &&
                restoreActions?.(revision).map((action) => (
                  <Button key={action.label} busy={restore.isPending} onPress={() => start(action)}>
                    {action.label}
                  </Button>
                ))}
            </div>
            {restore.error && <Notice tone="danger">{restore.error.message}</Notice>}
            {draw?.(revision) ?? (
              // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it.
              <section className="version-text" aria-label="Differences" tabIndex={0}>
                <h3>
                  <Differences before={(before ?? revision).title} after={revision.title} />
                </h3>
                <p>
                  <Differences before={(before ?? revision).body} after={revision.body} />
                </p>
              </section>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
