package card

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// A TakenCard was moved to another board by someone who is not an owner of this one. It says nothing of where it went.
type TakenCard struct {
	CardID      int64     `json:"card_id" example:"7"`
	Number      int64     `json:"number" example:"12" doc:"As it was then, like the title"`
	Title       string    `json:"title" example:"Renew the certificate"`
	TakenAt     time.Time `json:"taken_at" example:"2027-03-12T09:30:00Z"`
	TakenByName string    `json:"taken_by_name" example:"Release Manager"`
}

type TakenCardPage struct {
	Cards      []TakenCard `json:"cards"`
	NextCursor *string     `json:"next_cursor"`
}

type takenCardPath struct {
	api.PathID

	CardID int64 `path:"card_id" example:"7"`
}

type takenKey struct {
	TakenAt *time.Time
	CardID  int64
}

func (h handlers) registerTaken(to *api.API) {
	api.Register(to, "GET /boards/{id}/taken-cards", api.Doc{
		ID: "listTakenCards", Tag: tag, Summary: "List the cards that were taken from a board, latest first", Errors: []int{http.StatusForbidden},
		Description: "For owners. When someone else moves a card to another board, this board keeps a copy until the card comes back.",
	}, h.listTaken)
	api.Register(to, "POST /boards/{id}/taken-cards/{card_id}/restore", api.Doc{
		ID: "restoreTakenCard", Tag: tag, Summary: "Restore a copy of a taken card", Status: http.StatusCreated,
		Description: "For owners. The copy has a new id and key, and the fields, comments and visits that the card had when it left. " +
			"It is placed as an archived card would be. The card itself stays where it is.",
	}, h.restoreTaken)
	api.Register(to, "DELETE /boards/{id}/taken-cards/{card_id}", api.Doc{
		ID: "deleteTakenCard", Tag: tag, Summary: "Delete the copy of a taken card",
		Description: "For owners. This cannot be undone. The board keeps the card's visits.",
	}, h.deleteTaken)
}

func (h handlers) listTaken(ctx context.Context, in *archiveListInput) (*api.Reply[TakenCardPage], error) {
	var before takenKey
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	rows, err := h.db.TakenCardList(ctx, dbgen.TakenCardListParams{
		Actor: api.UserID(ctx), BoardID: in.ID, Query: in.Query, BeforeAt: before.TakenAt, BeforeID: before.CardID, PageSize: in.FetchLimit(),
	})
	cards := api.Map(rows, func(row dbgen.TakenCardListRow) TakenCard { return TakenCard(row) })
	cards, next := api.CutPage(cards, in.PageSize, func(c TakenCard) takenKey { return takenKey{&c.TakenAt, c.CardID} })
	return api.Answer(TakenCardPage{Cards: cards, NextCursor: next}, err)
}

func (h handlers) restoreTaken(ctx context.Context, in *takenCardPath) (*cardOutput, error) {
	return answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (api.CardDetail, error) {
		id, err := q.TakenCardRestore(ctx, dbgen.TakenCardRestoreParams{Actor: api.UserID(ctx), BoardID: in.ID, CardID: in.CardID})
		if err != nil {
			return api.CardDetail{}, err
		}
		return readCard(ctx, q, id)
	}))
}

func (h handlers) deleteTaken(ctx context.Context, in *takenCardPath) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.TakenCardDelete(ctx, dbgen.TakenCardDeleteParams{Actor: api.UserID(ctx), BoardID: in.ID, CardID: in.CardID})
	}))
}
