// Package webhook posts a board's card events to other programs. It manages the
// webhooks, has each follow its board's record, sends, and shows the log.
package webhook

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/vault"
)

const tag = "Webhooks"

var allEvents = []string{"card.created", "card.moved", "card.updated", "card.archived", "card.restored", "card.deleted", "card.commented"}

type NewWebhook struct {
	URL    string   `json:"url" maxLength:"2000" example:"https://example.com/hooks/laneway" doc:"Where events are posted, by http or https"`
	Format string   `json:"format,omitempty" enum:"json,slack,mattermost,discord,teams" example:"json" doc:"By default json, which posts a WebhookEvent. The others post a message to that chat service."`
	Events []string `json:"events,omitempty" minItems:"1" maxItems:"7" uniqueItems:"true" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented" example:"[\"card.moved\"]" doc:"By default, all of them"`
}

type WebhookPatch struct {
	URL    api.Optional[string]   `json:"url,omitzero" maxLength:"2000" example:"https://example.com/hooks/laneway" doc:"Deliveries that are waiting go there too. The shortened one changes nothing."`
	Format api.Optional[string]   `json:"format,omitzero" enum:"json,slack,mattermost,discord,teams" example:"json" doc:"Deliveries that are waiting take it too"`
	Events api.Optional[[]string] `json:"events,omitzero" minItems:"1" maxItems:"7" uniqueItems:"true" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented" example:"[\"card.moved\"]" doc:"For changes from now on"`
	Paused api.Optional[bool]     `json:"paused,omitzero" example:"true" doc:"While paused, no event is recorded, and earlier ones wait"`
}

type Webhook struct {
	ID          int64      `json:"id" example:"3"`
	BoardID     int64      `json:"board_id" example:"1"`
	URL         string     `json:"url" example:"https://example.com/hooks/laneway" doc:"A chat's is shortened, since it lets anyone post there"`
	Format      string     `json:"format" enum:"json,slack,mattermost,discord,teams" example:"json"`
	Events      []string   `json:"events" minItems:"1" maxItems:"7" uniqueItems:"true" enum:"card.created,card.moved,card.updated,card.archived,card.restored,card.deleted,card.commented" example:"[\"card.moved\"]"`
	Paused      bool       `json:"paused" example:"false"`
	PauseReason string     `json:"pause_reason" example:"" doc:"Why it paused by itself, for people. Empty otherwise."`
	Failure     string     `json:"failure" example:"" doc:"Why the latest attempt failed, for people. Empty if it did not."`
	HeldUntil   *time.Time `json:"held_until" doc:"Nothing is sent before then, as the receiver asked with Retry-After"`
	CreatedAt   time.Time  `json:"created_at" example:"2027-03-12T09:30:00Z"`
}

type CreatedWebhook struct {
	Webhook

	Secret string `json:"secret" example:"whsec_ZXhhbXBsZSBvbmx5LCBub3QgYSByZWFsIHNlY3JldCE=" doc:"Shown only now. A Standard Webhooks library checks signatures with it."`
}

type WebhookList struct {
	Webhooks []Webhook `json:"webhooks"`
}

type createInput struct {
	api.PathID
	api.Idempotent

	Body NewWebhook
}

type editInput struct {
	api.PathID

	Body WebhookPatch
}

type handlers struct {
	db    *postgres.DB
	vault vault.Vault
}

func Register(to *api.API, db *postgres.DB, secrets vault.Vault) {
	h := handlers{db, secrets}
	api.Register(to, "POST /boards/{id}/webhooks", api.Doc{
		ID: "createWebhook", Tag: tag, Summary: "Add a webhook", Status: http.StatusCreated,
		Description: "For owners, like all that concerns webhooks. From now on, the chosen card events are posted to the URL.",
	}, h.create)
	api.Register(to, "GET /boards/{id}/webhooks", api.Doc{
		ID: "listWebhooks", Tag: tag, Summary: "List a board's webhooks", Errors: []int{http.StatusForbidden},
	}, h.list)
	api.Register(to, "PATCH /webhooks/{id}", api.Doc{ID: "editWebhook", Tag: tag, Summary: "Change, pause or resume a webhook"}, h.edit)
	api.Register(to, "DELETE /webhooks/{id}", api.Doc{
		ID: "deleteWebhook", Tag: tag, Summary: "Delete a webhook", Description: "Its log and its waiting deliveries go with it.",
	}, h.delete)
	h.registerLog(to)
}

func (h handlers) create(ctx context.Context, in *createInput) (*api.Reply[CreatedWebhook], error) {
	address, err := tidyURL(in.Body.URL)
	if err != nil {
		return nil, err
	}
	events := in.Body.Events
	if events == nil {
		events = allEvents
	}
	// An Idempotency-Key stores what this returns, where a new vault key would not reach the secret or the address, so those are read afterwards.
	create := func(ctx context.Context, q *dbgen.Queries) (Webhook, error) {
		row, err := q.WebhookCreate(ctx, dbgen.WebhookCreateParams{
			Actor: api.UserID(ctx), BoardID: in.ID, URL: shorten(address), Format: cmp.Or(in.Body.Format, "json"), Events: events,
			SealedURL: sealAddress(h.vault, in.ID, address), SealedSecret: newSecret(h.vault, in.ID),
		})
		return newWebhook(row), err
	}
	hook, err := postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), create)
	if err != nil {
		return nil, err
	}
	row, err := h.db.WebhookGet(ctx, hook.ID)
	if err != nil {
		return nil, api.OrNotFound(err, "webhook")
	}
	hook.URL = shownAddress(h.vault, row)
	secret, err := openSecret(h.vault, row)
	return api.Answer(CreatedWebhook{Webhook: hook, Secret: secret}, err)
}

func (h handlers) list(ctx context.Context, in *api.PathID) (*api.Reply[WebhookList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (WebhookList, error) {
		if err := q.WebhookAuthorizeBoard(ctx, dbgen.WebhookAuthorizeBoardParams{Actor: api.UserID(ctx), BoardID: in.ID}); err != nil {
			return WebhookList{}, err
		}
		rows, err := q.WebhookList(ctx, in.ID)
		return WebhookList{Webhooks: api.Map(rows, func(row dbgen.Webhook) Webhook {
			row.URL = shownAddress(h.vault, row)
			return newWebhook(row)
		})}, err
	}))
}

func (h handlers) edit(ctx context.Context, in *editInput) (*api.Reply[Webhook], error) {
	hook, err := postgres.Write(ctx, h.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) (Webhook, error) {
		change := dbgen.WebhookEditParams{Actor: api.UserID(ctx), WebhookID: in.ID, Format: in.Body.Format.Value, Paused: in.Body.Paused.Value}
		if in.Body.Events.Value != nil {
			change.Events = *in.Body.Events.Value
		}
		if in.Body.URL.Value != nil {
			if err := h.setAddress(ctx, q, &change, *in.Body.URL.Value); err != nil {
				return Webhook{}, err
			}
		}
		row, err := q.WebhookEdit(ctx, change)
		return newWebhook(row), err
	})
	if err != nil {
		return nil, api.OrNotFound(err, "webhook")
	}
	row, err := h.db.WebhookGet(ctx, in.ID) // afterwards, as in create
	hook.URL = shownAddress(h.vault, row)
	return api.Answer(hook, api.OrNotFound(err, "webhook"))
}

// setAddress adds an address to a change, unless the webhook has it already, whole or shortened.
func (h handlers) setAddress(ctx context.Context, q *dbgen.Queries, change *dbgen.WebhookEditParams, given string) error {
	if err := q.WebhookAuthorize(ctx, dbgen.WebhookAuthorizeParams{Actor: change.Actor, WebhookID: change.WebhookID}); err != nil {
		return err
	}
	row, err := q.WebhookGet(ctx, change.WebhookID)
	if err != nil || strings.TrimSpace(given) == shownAddress(h.vault, row) {
		return err
	}
	address, err := tidyURL(given)
	if present, _ := openAddress(h.vault, row); err == nil && address != present {
		change.URL, change.SealedURL = new(shorten(address)), sealAddress(h.vault, row.BoardID, address)
	}
	return err
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, postgres.Touches{ReadCommitted: true}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.WebhookDelete(ctx, dbgen.WebhookDeleteParams{Actor: api.UserID(ctx), WebhookID: in.ID})
	}))
}

func newWebhook(row dbgen.Webhook) Webhook {
	hook := Webhook{
		ID: row.ID, BoardID: row.BoardID, URL: row.URL, Format: row.Format, Events: row.Events,
		Paused: row.Paused, PauseReason: row.PauseReason, Failure: row.Failure, CreatedAt: row.CreatedAt,
	}
	if row.HeldUntil != nil && row.HeldUntil.After(time.Now()) {
		hook.HeldUntil = row.HeldUntil
	}
	return hook
}
