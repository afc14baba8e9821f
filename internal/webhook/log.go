package webhook

import (
	"context"
	"encoding/json"
	"math"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type Delivery struct {
	ID            int64        `json:"id" example:"58"`
	MessageID     string       `json:"message_id" example:"msg_3f2b8c1de4a94f0b9c7d5e6a1b2c3d4e" doc:"The webhook-id header, which is the same in every attempt"`
	Event         WebhookEvent `json:"event"`
	State         string       `json:"state" enum:"delivered,pending,failed" doc:"A failed one is not tried again unless redelivered"`
	Attempts      int32        `json:"attempts" example:"1"`
	NextAttemptAt *time.Time   `json:"next_attempt_at" doc:"Null unless pending"`
	AttemptedAt   *time.Time   `json:"attempted_at" example:"2027-03-12T09:30:01Z" doc:"When the last attempt ended. The next three describe it."`
	Status        *int32       `json:"status" example:"200" doc:"Null if the receiver did not answer"`
	Error         *string      `json:"error" doc:"Why it failed, in plain words, with how the receiver's reply began"`
	DurationMs    *int32       `json:"duration_ms" example:"84"`
}

type DeliveryPage struct {
	Deliveries []Delivery `json:"deliveries"`
	NextCursor *string    `json:"next_cursor"`
}

type logInput struct {
	api.PathID
	api.Paging
}

type logKey struct{ Delivery int64 }

func (h handlers) registerLog(to *api.API) {
	api.Register(to, "GET /webhooks/{id}/deliveries", api.Doc{
		ID: "listDeliveries", Tag: tag, Summary: "List a webhook's deliveries, latest first",
		Description: "They are kept for 14 days.", Errors: []int{http.StatusForbidden},
	}, h.log)
	api.Register(to, "POST /deliveries/{id}/redeliver", api.Doc{
		ID: "redeliver", Tag: tag, Summary: "Send a delivery again",
		Description: "It keeps its message id and its body. If the webhook is paused, it waits.",
	}, h.redeliver)
	api.Register(to, "POST /webhooks/{id}/test", api.Doc{
		ID: "testWebhook", Tag: tag, Summary: "Send a test event", Status: http.StatusAccepted,
		Description: "It is tried once, and the log shows how that went. If the webhook is paused, it waits.",
	}, h.test)
}

func (h handlers) log(ctx context.Context, in *logInput) (*api.Reply[DeliveryPage], error) {
	before := logKey{math.MaxInt64}
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page DeliveryPage, err error) {
		if err := q.WebhookAuthorize(ctx, dbgen.WebhookAuthorizeParams{Actor: api.UserID(ctx), WebhookID: in.ID}); err != nil {
			return page, err
		}
		rows, err := q.DeliveryList(ctx, dbgen.DeliveryListParams{WebhookID: in.ID, BeforeID: before.Delivery, PageSize: in.FetchLimit()})
		if err != nil {
			return page, err
		}
		rows, page.NextCursor = api.CutPage(rows, in.PageSize, func(row dbgen.WebhookDelivery) logKey { return logKey{row.ID} })
		page.Deliveries = make([]Delivery, len(rows))
		for i, row := range rows {
			if page.Deliveries[i], err = newDelivery(row); err != nil {
				return page, err
			}
		}
		return page, nil
	}))
}

func (h handlers) redeliver(ctx context.Context, in *api.PathID) (*api.Reply[Delivery], error) {
	return api.Answer(postgres.Write(ctx, h.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) (Delivery, error) {
		row, err := q.DeliveryRepeat(ctx, dbgen.DeliveryRepeatParams{Actor: api.UserID(ctx), DeliveryID: in.ID})
		if err != nil {
			return Delivery{}, api.OrNotFound(err, "delivery")
		}
		return newDelivery(row)
	}))
}

func (h handlers) test(ctx context.Context, in *api.PathID) (*api.Reply[Delivery], error) {
	return api.Answer(postgres.Write(ctx, h.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) (Delivery, error) {
		row, err := q.DeliveryCreateTest(ctx, dbgen.DeliveryCreateTestParams{Actor: api.UserID(ctx), WebhookID: in.ID})
		if err != nil {
			return Delivery{}, api.OrNotFound(err, "webhook")
		}
		return newDelivery(row)
	}))
}

func newDelivery(row dbgen.WebhookDelivery) (Delivery, error) {
	delivery := Delivery{
		ID: row.ID, MessageID: row.MessageID, State: "delivered", Attempts: row.Attempts, NextAttemptAt: row.NextAttemptAt,
		AttemptedAt: row.AttemptedAt, Status: row.Status, Error: row.Error, DurationMs: row.DurationMs,
	}
	if row.NextAttemptAt != nil {
		delivery.State = "pending"
	} else if row.Error != nil {
		delivery.State = "failed"
	}
	err := json.Unmarshal(row.Event, &delivery.Event)
	return delivery, err
}
