import { useQuery } from "@tanstack/react-query";
import { Plus, Send, Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import type { Board, Webhook } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { counted, formatDay } from "@/ui/display/format";
import { Moment } from "@/ui/display/Moment";
import { Notice } from "@/ui/display/Notice";
import { Row } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { Dialog } from "@/ui/overlays/Dialog";
import { MenuItem } from "@/ui/overlays/Menu";
import { PausableMenu } from "@/ui/overlays/PausableMenu";
import { attempt } from "@/ui/overlays/toasts";
import { eventTypes, formats } from "./choices";
import { DeliveryLog } from "./DeliveryLog";
import { EditWebhookDialog, NewWebhookDialog } from "./WebhookDialogs";
import { deleteWebhook, editWebhook, sendTest, webhooksQuery } from "./webhooks";
import "./webhooks.css";

export function WebhooksPanel({ board, onClose }: { board: Board; onClose(): void }) {
  const [adding, setAdding] = useState(false);
  return (
    <Dialog title="Webhooks" shape="panel" onClose={onClose}>
      <Loaded query={useQuery(webhooksQuery(board.id))}>
        {(webhooks) =>
          webhooks.length === 0 ? (
            <EmptyState icon={WebhookIcon} title="No webhooks yet">
              A webhook tells Slack, Mattermost, Discord, Teams or a program of yours when a card on this board is
              created, moved, changed or commented on.
            </EmptyState>
          ) : (
            <>
              {webhooks.map((webhook) => (
                <FailureNotice key={webhook.id} webhook={webhook} />
              ))}
              <ul className="rows">
                {webhooks.map((webhook) => (
                  <WebhookRow key={webhook.id} webhook={webhook} />
                ))}
              </ul>
            </>
          )
        }
      </Loaded>
      <Button variant="primary" icon={Plus} onPress={() => setAdding(true)}>
        Add webhook
      </Button>
      {adding && <NewWebhookDialog boardId={board.id} onClose={() => setAdding(false)} />}
    </Dialog>
  );
}

function FailureNotice({ webhook }: { webhook: Webhook }) {
  const { url, paused, pause_reason, failure, held_until } = webhook;
  if (pause_reason) {
    return (
      <Notice tone="warning">
        {url} is paused. {pause_reason} Resume it if it should still hear of this board.
      </Notice>
    );
  }
  if (paused || !failure) return null;
  return (
    <Notice tone="danger">
      <span>
        The last delivery to {url} failed. {failure}
        {held_until && (
          <>
            {" "}
            It asked for a wait, which ends: <Moment at={held_until} />.
          </>
        )}
      </span>
    </Notice>
  );
}

function WebhookRow({ webhook }: { webhook: Webhook }) {
  const { id, url, format, events, paused, created_at } = webhook;
  const [open, setOpen] = useState<"log" | "edit">();
  const close = () => setOpen(undefined);
  const toggle = () =>
    attempt(`The webhook was not ${paused ? "resumed" : "paused"}`, () => editWebhook(id, { paused: !paused }));
  const test = () => attempt("The test was not sent", () => sendTest(id).then(() => setOpen("log")));
  const remove = () =>
    confirmThen({
      title: "Delete this webhook?",
      consequence: `Nothing more is sent to ${url}, and its log is deleted.`,
      label: "Delete webhook",
      action: () => deleteWebhook(id),
    });

  return (
    <Row
      name={<span title={url}>{url}</span>}
      wraps
      detail={`${paused ? "Paused" : "Active"} · added ${formatDay(created_at)} · ${formats[format].name} · ${events.length === eventTypes.length ? "all events" : counted(events.length, "event")}`}
    >
      <Button variant="ghost" aria-label={`Deliveries to ${url}`} onPress={() => setOpen("log")}>
        Deliveries
      </Button>
      <PausableMenu
        name={url}
        paused={paused}
        note="Changes made during a pause are never sent."
        onEdit={() => setOpen("edit")}
        onToggle={toggle}
        onDelete={remove}
      >
        {!paused && (
          <MenuItem icon={Send} onAction={test}>
            Send a test
          </MenuItem>
        )}
      </PausableMenu>
      {open === "log" && <DeliveryLog webhook={webhook} onClose={close} />}
      {open === "edit" && <EditWebhookDialog webhook={webhook} onClose={close} />}
    </Row>
  );
}
