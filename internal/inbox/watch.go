package inbox

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type Watch struct {
	Watching bool `json:"watching"`
}

func (h handlers) registerWatches(to *api.API) {
	api.Register(to, "GET /cards/{id}/watch", api.Doc{
		ID: "getCardWatch", Tag: tag, Summary: "Say whether the caller watches a card", Description: "By itself, or with its board.",
	}, h.getCardWatch)
	api.Register(to, "PUT /cards/{id}/watch", api.Doc{ID: "watchCard", Tag: tag, Summary: "Watch a card"}, h.setCardWatch(true))
	api.Register(to, "DELETE /cards/{id}/watch", api.Doc{
		ID: "unwatchCard", Tag: tag, Summary: "Stop watching a card",
		Description: "Also on a watched board, and until the caller watches it again. Mentions, assignments and reminders still come.",
	}, h.setCardWatch(false))

	api.Register(to, "GET /boards/{id}/watch", api.Doc{
		ID: "getBoardWatch", Tag: tag, Summary: "Say whether the caller watches a board",
	}, h.getBoardWatch)
	api.Register(to, "PUT /boards/{id}/watch", api.Doc{ID: "watchBoard", Tag: tag, Summary: "Watch all of a board's cards"}, h.setBoardWatch(true))
	api.Register(to, "DELETE /boards/{id}/watch", api.Doc{
		ID: "unwatchBoard", Tag: tag, Summary: "Stop watching a board", Description: "Cards that the caller watches by themselves stay watched.",
	}, h.setBoardWatch(false))
}

func (h handlers) getCardWatch(ctx context.Context, in *api.PathID) (*api.Reply[Watch], error) {
	watching, err := h.db.WatchGetCard(ctx, dbgen.WatchGetCardParams{CardID: in.ID, UserID: api.UserID(ctx)})
	return api.Answer(Watch{watching}, api.OrNotFound(err, "card"))
}

func (h handlers) getBoardWatch(ctx context.Context, in *api.PathID) (*api.Reply[Watch], error) {
	watching, err := h.db.WatchGetBoard(ctx, dbgen.WatchGetBoardParams{BoardID: in.ID, UserID: api.UserID(ctx)})
	return api.Answer(Watch{watching}, api.OrNotFound(err, "board"))
}

func (h handlers) setCardWatch(watching bool) api.Handler[api.PathID, api.Nothing] {
	return func(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
		return api.Done(postgres.Run(ctx, h.db, api.Touches(ctx, "cards", in.ID),
			postgres.Statement((*dbgen.Queries).WatchSetCard, dbgen.WatchSetCardParams{Actor: api.UserID(ctx), CardID: in.ID, Watching: watching})))
	}
}

func (h handlers) setBoardWatch(watching bool) api.Handler[api.PathID, api.Nothing] {
	return func(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
		return api.Done(postgres.Run(ctx, h.db, api.Touches(ctx, "boards", in.ID),
			postgres.Statement((*dbgen.Queries).WatchSetBoard, dbgen.WatchSetBoardParams{Actor: api.UserID(ctx), BoardID: in.ID, Watching: watching})))
	}
}
