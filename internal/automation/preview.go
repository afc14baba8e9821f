package automation

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type RuleDraft struct {
	When   api.RuleTrigger `json:"when"`
	Filter api.Filter      `json:"filter,omitzero"`
	RuleID *int64          `json:"rule_id,omitempty" doc:"For a change to a rule: leaves out the cards that it has run on already"`
}

type RulePreview struct {
	Cards int64 `json:"cards" example:"12" doc:"Always 0 unless the rule is timed"`
}

type previewInput struct {
	api.PathID

	Body RuleDraft
}

func (h handlers) registerPreview(to *api.API) {
	api.Register(to, "POST /boards/{id}/rules/preview", api.Doc{
		ID: "previewRule", Tag: tag, Summary: "Count the cards that a rule would run on at once", Description: "It changes nothing.",
	}, h.preview)
}

func (h handlers) preview(ctx context.Context, in *previewInput) (*api.Reply[RulePreview], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (RulePreview, error) {
		cards, err := q.RulePreview(ctx, dbgen.RulePreviewParams{
			Actor: api.UserID(ctx), BoardID: in.ID, RuleID: in.Body.RuleID, Trigger: api.JSON(in.Body.When), Condition: api.JSON(in.Body.Filter),
		})
		return RulePreview{Cards: cards}, err
	}))
}
