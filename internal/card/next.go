package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NextCardChoice struct {
	FromColumnID *int64  `json:"from_column_id,omitempty" doc:"By default the board's todo columns, last first"`
	ToColumnID   *int64  `json:"to_column_id,omitempty" doc:"A column of the board, to move the card to as well"`
	LabelIDs     []int64 `json:"label_ids,omitempty" maxItems:"100" doc:"Only a card with any of these labels"`
}

type NextCard struct {
	Card *api.CardDetail `json:"card,omitempty" doc:"Absent if no card is waiting"`
}

func (h handlers) registerNext(to *api.API) {
	api.Register(to, "POST /boards/{id}/next-card", api.Doc{
		ID: "assignNextCard", Tag: tag, Summary: "Assign the caller the next card that is waiting",
		Description: "It is the top card that has no assignee and is not blocked. Callers who ask at once never get the same one.",
	}, h.assignNext)
}

func (h handlers) assignNext(ctx context.Context, in *idempotentInput[NextCardChoice]) (*api.Reply[NextCard], error) {
	params := dbgen.CardAssignNextParams{
		Actor: api.UserID(ctx), BoardID: in.ID, FromColumnID: in.Body.FromColumnID, ToColumnID: in.Body.ToColumnID, LabelIDs: in.Body.LabelIDs,
	}
	touches := api.Touches(ctx, "boards", in.ID)
	touches.Last = true // which card it changes is not known in advance, so no later write may change that too
	return api.Answer(postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (NextCard, error) {
		id, err := q.CardAssignNext(ctx, params)
		if id == 0 {
			return NextCard{}, err
		}
		card, err := readCard(ctx, q, id)
		return NextCard{Card: &card}, err
	}))
}
