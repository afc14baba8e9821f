package card

import (
	"cmp"
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// mostUpdatedValues is as mostBatchValues, for a batch in which each card has changes of its own.
const mostUpdatedValues = 5_000

type CardUpdate struct {
	Changes

	ID int64 `json:"id" example:"7"`
}

type BatchUpdate struct {
	Cards []CardUpdate `json:"cards" minItems:"1" maxItems:"1000" doc:"Made in order"`
}

func (h handlers) registerBatchUpdate(to *api.API) {
	api.Register(to, "POST /boards/{id}/batch/update", api.Doc{
		ID: "updateCards", Tag: batchTag, Summary: "Change many cards, each in its own way", MaxBodyBytes: api.MaxTextBody,
		Description: allOrNothing + " Each item is an edit as editCard takes it, but a stale one cannot be merged.",
		Errors:      []int{errVersionRequired.Status},
	}, h.updateMany)
}

func (h handlers) updateMany(ctx context.Context, in *batchInput[BatchUpdate]) (*batchOutput, error) {
	updates := in.Body.Cards
	ids := idsOfUpdates(updates)
	touches := api.Touches(ctx, "boards", in.ID).And("cards", ids...)
	touches.Last = true
	values := 0
	for i, u := range updates {
		values += len(u.Fields) + len(u.AddLabelIDs) + len(u.RemoveLabelIDs) + len(u.AddAssigneeIDs) + len(u.RemoveAssigneeIDs)
		if values > mostUpdatedValues {
			return nil, api.Invalid("A batch changes at most 5,000 labels, assignees and values of custom fields in all.")
		}
		err := api.CheckMarkdown(ctx, h.db, touches, u.Description.Value)
		if u.editsText() && u.Version == nil {
			err = errVersionRequired
		} else if slices.Contains(ids[:i], u.ID) {
			err = api.Invalid("The card is in the batch twice.")
		}
		if err != nil {
			return nil, &postgres.ItemError{List: "cards", Index: i, Err: err}
		}
		if u.relinks() {
			touches = touches.And("cards", listOf(u.ParentID.Value)...).WithTrees(true)
		}
	}

	update := func(updates []CardUpdate) []postgres.Step {
		return []postgres.Step{authorizeBatch(ctx, in.ID, idsOfUpdates(updates)), updateCards(updates)}
	}
	var set api.CardSet
	err := postgres.Run(ctx, h.db, touches,
		authorizeBatch(ctx, in.ID, nil), postgres.Items("cards", updates, update), readBatch(in.ID, &ids, &set), postgres.Reply(&set))
	return api.Answer(set, err)
}

func updateCards(updates []CardUpdate) postgres.Command {
	return func(ctx context.Context, q *dbgen.Queries) error {
		staleIDs, err := q.CardEditEach(ctx, dbgen.CardEditEachParams{Actor: api.UserID(ctx), Edits: api.JSON(updates)})
		if len(staleIDs) == 0 {
			return err
		}
		current, err := readCard(ctx, q, staleIDs[0])
		return cmp.Or[error](err, stale(ctx, current))
	}
}

func idsOfUpdates(updates []CardUpdate) []int64 {
	return api.Map(updates, func(u CardUpdate) int64 { return u.ID })
}
