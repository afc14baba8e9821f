import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleCheck, CircleX, Clock, RotateCw, Send } from "lucide-react";
import type { Delivery, Webhook } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Fact } from "@/ui/display/Fact";
import { counted } from "@/ui/display/format";
import { Moment } from "@/ui/display/Moment";
import { Notice } from "@/ui/display/Notice";
import { ShowMore } from "@/ui/layout/ShowMore";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { attempt } from "@/ui/overlays/toasts";
import { deliveriesQuery, redeliver, sendTest } from "./webhooks";

const marks = {
  delivered: { icon: CircleCheck, label: "Delivered", tone: "success" },
  pending: { icon: Clock, label: "Waiting", tone: "notable" },
  failed: { icon: CircleX, label: "Given up", tone: "danger" },
} as const;

export function DeliveryLog({ webhook, onClose }: { webhook: Webhook; onClose(): void }) {
  const log = useInfiniteQuery(deliveriesQuery(webhook.id));
  return (
    <Dialog title={`Deliveries to ${webhook.url}`} shape="wide" onClose={onClose}>
      {webhook.paused && (
        <Notice tone="warning">This webhook is paused, so nothing is sent. {webhook.pause_reason}</Notice>
      )}
      {webhook.held_until && !webhook.paused && (
        <Notice tone="warning">
          <span>
            The receiver asked for a wait. Sending goes on: <Moment at={webhook.held_until} />.
          </span>
        </Notice>
      )}
      <div className="actions">
        <Button
          icon={Send}
          isDisabled={webhook.paused}
          onPress={() => attempt("The test was not sent", () => sendTest(webhook.id))}
        >
          Send a test
        </Button>
      </div>
      {log.data && log.error && <Notice tone="danger">{log.error.message}</Notice>}
      <Loaded query={log}>
        {(deliveries) =>
          deliveries.length === 0 ? (
            <EmptyState icon={Send} title="No deliveries">
              Send a test or change a card, and its event shows here for 14 days.
            </EmptyState>
          ) : (
            <ul className="rows">
              {deliveries.map((delivery) => (
                <DeliveryRow key={delivery.id} delivery={delivery} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore pages={log}>Show earlier deliveries</ShowMore>
    </Dialog>
  );
}

function DeliveryRow({ delivery }: { delivery: Delivery }) {
  const { id, event, state, message_id } = delivery;
  const { number, key = `#${number}`, title } = event.data.card;
  const isTest = event.type === "webhook.test";
  return (
    <li className="delivery">
      <details>
        <summary>
          <Fact {...marks[state]} />
          <span className="row-text">
            <span className="truncate">
              <code>{event.type}</code> {!isTest && key} {title}
            </span>
            <small>
              <Moment at={event.timestamp} /> · <Outcome delivery={delivery} />
            </small>
          </span>
        </summary>
        <pre>{`webhook-id: ${message_id}\n\n${JSON.stringify(event, null, 2)}`}</pre>
      </details>
      <Button
        variant="ghost"
        icon={RotateCw}
        aria-label={isTest ? "Redeliver the test" : `Redeliver ${event.type} of ${key}`}
        onPress={() => attempt("It was not sent again", () => redeliver(id))}
      >
        Redeliver
      </Button>
    </li>
  );
}

function Outcome({
  delivery: { state, attempts, status, duration_ms, error, next_attempt_at },
}: {
  delivery: Delivery;
}) {
  if (state === "delivered") return `Answered ${status} in ${duration_ms} ms, after ${counted(attempts, "attempt")}.`;
  if (!next_attempt_at) return `${error} Given up after ${counted(attempts, "attempt")}.`;
  if (!error) return "Waiting to be sent.";
  return (
    <>
      {error} Next attempt: <Moment at={next_attempt_at} />.
    </>
  );
}
