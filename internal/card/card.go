// Package card is cards: writing them, listing them, and what people add to them.
package card

import (
	"cmp"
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
	row, err := postgres.WriteCard(ctx, h.db, touches, command)
	return answer(newDetail(row), api.OrNotFound(err, "card"))
}

func readCard(ctx context.Context, q *dbgen.Queries, id int64) (api.CardDetail, error) {
	rows, err := q.CardGetEach(ctx, dbgen.CardGetEachParams{CardIDs: []int64{id}, UserIDs: []int64{api.UserID(ctx)}})
	if len(rows) == 0 {
		return api.CardDetail{}, cmp.Or[error](err, api.NotFound("card"))
	}
	return newDetail(rows[0]), nil
}

func newDetail(row dbgen.CardGetEachRow) api.CardDetail {
	return api.CardDetail{Card: api.NewCard(row.CardSummary), Description: row.Description}
}

func touchesCards(ctx context.Context, ids ...int64) postgres.Touches {
	return postgres.Touches{Actor: api.UserID(ctx), Cards: ids}
}
