package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

// A LaneChange is what dragging a card from one swimlane to another does to it.
type LaneChange struct {
	Kind string `json:"kind" enum:"assignee,label,parent"`
	From *int64 `json:"from" required:"false" doc:"The label or assignee to take off. The card's others stay."`
	To   *int64 `json:"to" required:"false" doc:"The label, assignee or parent to give it. For a parent, null detaches."`
}

func (c LaneChange) apply(ctx context.Context, q *dbgen.Queries, cardID int64) error {
	switch c.Kind {
	case "label":
		return Tags{RemoveLabelIDs: listOf(c.From), AddLabelIDs: listOf(c.To)}.on(cardID)(ctx, q)
	case "assignee":
		return Tags{RemoveAssigneeIDs: listOf(c.From), AddAssigneeIDs: listOf(c.To)}.on(cardID)(ctx, q)
	default:
		return q.TreeSetParent(ctx, dbgen.TreeSetParentParams{Actor: api.UserID(ctx), CardID: cardID, ParentID: c.To})
	}
}

func listOf(id *int64) []int64 {
	if id == nil {
		return nil
	}
	return []int64{*id}
}
