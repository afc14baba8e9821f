package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// A LaneChange is what dragging a card from one swimlane to another does to it.
type LaneChange struct {
	Kind string `json:"kind" enum:"assignee,label,parent"`
	From *int64 `json:"from" required:"false" doc:"The label or assignee to take off. The card's others stay."`
	To   *int64 `json:"to" required:"false" doc:"The label, assignee or parent to give it. For a parent, null detaches."`
}

func (c LaneChange) on(ctx context.Context, cardID int64) postgres.Step {
	switch c.Kind {
	case "label":
		return Tags{RemoveLabelIDs: listOf(c.From), AddLabelIDs: listOf(c.To)}.on(ctx, cardID)
	case "assignee":
		return Tags{RemoveAssigneeIDs: listOf(c.From), AddAssigneeIDs: listOf(c.To)}.on(ctx, cardID)
	default:
		return postgres.Statement((*dbgen.Queries).TreeSetParent, dbgen.TreeSetParentParams{Actor: api.UserID(ctx), CardID: cardID, ParentID: c.To})
	}
}

func listOf(id *int64) []int64 {
	if id == nil {
		return nil
	}
	return []int64{*id}
}
