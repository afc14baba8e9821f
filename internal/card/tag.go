package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// Tags are labels and assignees, to put on cards or take off them.
type Tags struct {
	AddLabelIDs       []int64 `json:"add_label_ids,omitempty" maxItems:"100"`
	RemoveLabelIDs    []int64 `json:"remove_label_ids,omitempty" maxItems:"100"`
	AddAssigneeIDs    []int64 `json:"add_assignee_ids,omitempty" maxItems:"100"`
	RemoveAssigneeIDs []int64 `json:"remove_assignee_ids,omitempty" maxItems:"100"`
}

type labelInput struct {
	api.PathID

	LabelID int64 `path:"label_id" example:"4"`
}

type assigneeInput struct {
	api.PathID

	UserID int64 `path:"user_id" example:"3"`
}

func (h handlers) registerTags(to *api.API) {
	api.Register(to, "PUT /cards/{id}/labels/{label_id}", api.Doc{ID: "labelCard", Tag: tag, Conditional: true, Summary: "Put a label on a card"},
		func(ctx context.Context, in *labelInput) (*cardOutput, error) {
			return h.change(ctx, api.Touches(ctx, "cards", in.ID), Tags{AddLabelIDs: []int64{in.LabelID}}.on(ctx, in.ID))
		})
	api.Register(to, "DELETE /cards/{id}/labels/{label_id}", api.Doc{ID: "unlabelCard", Tag: tag, Conditional: true, Summary: "Take a label off a card"},
		func(ctx context.Context, in *labelInput) (*cardOutput, error) {
			return h.change(ctx, api.Touches(ctx, "cards", in.ID), Tags{RemoveLabelIDs: []int64{in.LabelID}}.on(ctx, in.ID))
		})
	api.Register(to, "PUT /cards/{id}/assignees/{user_id}", api.Doc{ID: "assignCard", Tag: tag, Conditional: true, Summary: "Assign a member to a card"},
		func(ctx context.Context, in *assigneeInput) (*cardOutput, error) {
			return h.change(ctx, api.Touches(ctx, "cards", in.ID), Tags{AddAssigneeIDs: []int64{in.UserID}}.on(ctx, in.ID))
		})
	api.Register(to, "DELETE /cards/{id}/assignees/{user_id}", api.Doc{ID: "unassignCard", Tag: tag, Conditional: true, Summary: "Unassign a member"},
		func(ctx context.Context, in *assigneeInput) (*cardOutput, error) {
			return h.change(ctx, api.Touches(ctx, "cards", in.ID), Tags{RemoveAssigneeIDs: []int64{in.UserID}}.on(ctx, in.ID))
		})
}

func (t Tags) on(ctx context.Context, cardIDs ...int64) postgres.Step {
	return postgres.Statement((*dbgen.Queries).CardTag, dbgen.CardTagParams{
		Actor: api.UserID(ctx), CardIDs: cardIDs,
		AddLabels: t.AddLabelIDs, RemoveLabels: t.RemoveLabelIDs, AddAssignees: t.AddAssigneeIDs, RemoveAssignees: t.RemoveAssigneeIDs,
	})
}
