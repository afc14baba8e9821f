// Package card is cards: writing them, listing them, and what people add to them.
package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Cards"

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "GET /cards/{id}", api.Doc{ID: "getCard", Tag: tag, Summary: "Get a card, with its description"}, h.get)
	h.registerCreate(to)
	h.registerEdit(to)
	h.registerMove(to)
	h.registerArchive(to)
	h.registerTags(to)
	h.registerTree(to)
	h.registerBatches(to)
	h.registerView(to)
	h.registerPage(to)
	h.registerSet(to)
	h.registerSearch(to)
	h.registerAssigned(to)
	h.registerComments(to)
	h.registerHistory(to)
	h.registerInbox(to)
}

type cardOutput struct {
	ETag string `header:"ETag" doc:"The version, for If-Match. It does not cover the other fields, so it never gives a 304."`
	Body api.CardDetail
}

func answer(card api.CardDetail, err error) (*cardOutput, error) {
	return &cardOutput{ETag: etagOf(card.Version), Body: card}, err
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*cardOutput, error) {
	return answer(readCard(ctx, h.db.Queries, in.ID))
}

// change answers with the card as the command left it.
func (h handlers) change(ctx context.Context, id int64, command postgres.Command) (*cardOutput, error) {
	return h.changeTouching(ctx, touchesCards(ctx, id), command)
}

// changeTouching is change for a command that reaches further than the first card in touches.
func (h handlers) changeTouching(ctx context.Context, touches postgres.Touches, command postgres.Command) (*cardOutput, error) {
	return answer(postgres.WriteThenRead(ctx, h.db, touches, command, func(ctx context.Context, q *dbgen.Queries) (api.CardDetail, error) {
		return readCard(ctx, q, touches.Cards[0])
	}))
}

func readCard(ctx context.Context, q *dbgen.Queries, id int64) (api.CardDetail, error) {
	row, err := q.CardGet(ctx, dbgen.CardGetParams{CardID: id, UserID: api.UserID(ctx)})
	return api.CardDetail{Card: api.NewCard(row.CardSummary), Description: row.Description}, api.OrNotFound(err, "card")
}

func touchesCards(ctx context.Context, ids ...int64) postgres.Touches {
	return postgres.Touches{Actor: api.UserID(ctx), Cards: ids}
}
