// Package card is cards: writing them, listing them, and what people add to them.
package card

import (
	"cmp"
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

const tag = "Cards"

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "GET /cards/{id}", api.Doc{ID: "getCard", Tag: tag, Conditional: true, Summary: "Get a card, with its description"}, h.get)
	h.registerCreate(to)
	h.registerCopy(to)
	h.registerEdit(to)
	h.registerMove(to)
	h.registerMovePreview(to)
	h.registerNext(to)
	h.registerArchive(to)
	h.registerTaken(to)
	h.registerTags(to)
	h.registerTree(to)
	h.registerLinks(to)
	h.registerBatches(to)
	h.registerBatchUpdate(to)
	h.registerBulkArchives(to)
	registerView(to, db)
	h.registerPage(to)
	h.registerList(to)
	h.registerSet(to)
	h.registerCalendar(to)
	h.registerTimeline(to)
	h.registerSearch(to)
	h.registerKeys(to)
	h.registerMentions(to)
	h.registerAssigned(to)
	h.registerAllCards(to)
	h.registerComments(to)
	h.registerReactions(to)
	h.registerHistory(to)
}

type cardOutput struct {
	ETag string `header:"ETag" doc:"The version, for If-Match. It does not cover the other fields, so it never gives a 304."`
	Body api.CardDetail
}

func answer(card api.CardDetail, err error) (*cardOutput, error) {
	return &cardOutput{ETag: etagOf(card.Version), Body: card}, err
}

func (h handlers) get(ctx context.Context, in *api.PathID) (*cardOutput, error) {
	card, err := readCard(ctx, h.db.Queries, in.ID)
	return answer(card, cmp.Or(err, checkIfMatch(ctx, card)))
}

// change is like write, but first checks the card's version against the request's If-Match.
func (h handlers) change(ctx context.Context, touches postgres.Touches, step postgres.Step) (*cardOutput, error) {
	return h.write(ctx, touches, ifMatching(ctx, touches.Rows[0].ID, step)...)
}

// write answers with the first card in touches, as the steps left it.
func (h handlers) write(ctx context.Context, touches postgres.Touches, steps ...postgres.Step) (*cardOutput, error) {
	var card api.CardDetail
	err := postgres.Run(ctx, h.db, touches, append(steps, cardLoader.Load(&cardKey{touches.Rows[0].ID, touches.Actor}, &card), postgres.Reply(&card))...)
	return answer(card, api.OrNotFound(err, "card"))
}

// A cardKey asks for a card on behalf of a user, who must be able to see it.
type cardKey struct{ card, user int64 }

var cardLoader = &postgres.Loader[cardKey, api.CardDetail]{Read: readCards}

// readCards reads cards for their users. Each card may be in keys at most once.
func readCards(ctx context.Context, q *dbgen.Queries, keys []cardKey) (map[cardKey]api.CardDetail, error) {
	var asked dbgen.CardGetEachParams
	for _, key := range keys {
		asked.CardIDs, asked.UserIDs = append(asked.CardIDs, key.card), append(asked.UserIDs, key.user)
	}
	rows, err := q.CardGetEach(ctx, asked)
	cards := make(map[cardKey]api.CardDetail, len(rows))
	for _, row := range rows {
		cards[keys[slices.Index(asked.CardIDs, row.CardSummary.ID)]] = newDetail(row)
	}
	return cards, err
}

func readCard(ctx context.Context, q *dbgen.Queries, id int64) (api.CardDetail, error) {
	key := cardKey{id, api.UserID(ctx)}
	cards, err := readCards(ctx, q, []cardKey{key})
	if len(cards) == 0 {
		return api.CardDetail{}, cmp.Or[error](err, api.NotFound("card"))
	}
	return cards[key], nil
}

func newDetail(row dbgen.CardGetEachRow) api.CardDetail {
	return api.CardDetail{Card: api.NewCard(row.CardSummary), Description: row.Description, CreatedByName: row.CreatedByName}
}

func RegisterJobs(runner *jobs.Runner, db *postgres.DB) {
	registerBulkArchives(runner, db)
	registerIndexing(runner, db)
}
