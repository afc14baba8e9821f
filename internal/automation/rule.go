// Package automation is the rules that people give their boards: when something happens to a card, do something to it.
// It manages them, shows their logs, and gives them their turns. What they do is in db/functions/automation.
package automation

import (
	"context"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const tag = "Rules"

type NewRule struct {
	Name string `json:"name" minLength:"1" maxLength:"200" example:"Ask for release notes"`
	api.RuleSentence

	Paused bool `json:"paused,omitempty"`
}

type RulePatch struct {
	Name    api.Optional[string]           `json:"name,omitzero" minLength:"1" maxLength:"200"`
	When    api.Optional[api.RuleTrigger]  `json:"when,omitzero"`
	Filter  api.Optional[api.Filter]       `json:"filter,omitzero" doc:"An empty object lets every card pass"`
	Actions api.Optional[[]api.RuleAction] `json:"actions,omitzero" minItems:"1" maxItems:"10"`
	Paused  api.Optional[bool]             `json:"paused,omitzero" example:"true" doc:"Events during a pause are never answered"`
}

type Rule struct {
	ID      int64  `json:"id" example:"3"`
	BoardID int64  `json:"board_id" example:"1"`
	Name    string `json:"name" example:"Ask for release notes"`
	api.RuleSentence

	AuthorID    int64     `json:"author_id" example:"1" doc:"Whose rights it uses: whoever last changed what it does"`
	AuthorName  string    `json:"author_name" example:"Owner"`
	Paused      bool      `json:"paused"`
	PauseReason string    `json:"pause_reason" doc:"Why it paused by itself, for people. Empty otherwise."`
	Problem     string    `json:"problem" doc:"Why it cannot run, as when its column is gone. Empty otherwise."`
	LastRefusal string    `json:"last_refusal" doc:"Why its latest run was refused. Empty if it was not."`
	CreatedAt   time.Time `json:"created_at"`
}

type RuleList struct {
	Rules []Rule `json:"rules"`
}

type createInput struct {
	api.PathID
	api.Idempotent

	Body NewRule
}

type editInput struct {
	api.PathID

	Body RulePatch
}

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	h := handlers{db}
	api.Register(to, "POST /boards/{id}/rules", api.Doc{
		ID: "createRule", Tag: tag, Summary: "Add a rule", Status: http.StatusCreated,
		Description: "It answers events from now on. A timed one, card.due or card.stayed, also runs on the cards whose time has come already.",
	}, h.create)
	api.Register(to, "GET /boards/{id}/rules", api.Doc{ID: "listRules", Tag: tag, Summary: "List a board's rules, in the order that they run"}, h.list)
	api.Register(to, "PATCH /rules/{id}", api.Doc{ID: "editRule", Tag: tag, Summary: "Change, pause or resume a rule"}, h.edit)
	api.Register(to, "DELETE /rules/{id}", api.Doc{ID: "deleteRule", Tag: tag, Summary: "Delete a rule and its log"}, h.delete)
	h.registerPreview(to)
	h.registerLog(to)
}

func (h handlers) create(ctx context.Context, in *createInput) (*api.Reply[Rule], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (Rule, error) {
		id, err := q.RuleCreate(ctx, dbgen.RuleCreateParams{
			Actor: api.UserID(ctx), BoardID: in.ID, Name: in.Body.Name, Paused: in.Body.Paused,
			Trigger: api.JSON(in.Body.When), Condition: api.JSON(in.Body.Filter), Actions: api.JSON(in.Body.Actions),
		})
		if err != nil {
			return Rule{}, err
		}
		return readRule(ctx, q, id)
	}))
}

func (h handlers) list(ctx context.Context, in *api.PathID) (*api.Reply[RuleList], error) {
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (list RuleList, err error) {
		if _, err := api.RequireBoard(ctx, q, in.ID); err != nil {
			return list, err
		}
		rows, err := q.RuleList(ctx, in.ID)
		list.Rules = make([]Rule, len(rows))
		for i := 0; err == nil && i < len(rows); i++ {
			list.Rules[i], err = newRule(rows[i])
		}
		return list, err
	}))
}

func (h handlers) edit(ctx context.Context, in *editInput) (*api.Reply[Rule], error) {
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.RuleEdit(ctx, dbgen.RuleEditParams{
			Actor: api.UserID(ctx), RuleID: in.ID, Name: in.Body.Name.Value, Paused: in.Body.Paused.Value,
			Trigger: jsonIfGiven(in.Body.When), Condition: jsonIfGiven(in.Body.Filter), Actions: jsonIfGiven(in.Body.Actions),
		})
	}
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "board_rules", in.ID), postgres.Then(edit, in.ID, readRule)))
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "board_rules", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.RuleDelete(ctx, dbgen.RuleDeleteParams{Actor: api.UserID(ctx), RuleID: in.ID})
	}))
}

func jsonIfGiven[T any](part api.Optional[T]) []byte {
	if part.Value == nil {
		return nil
	}
	return api.JSON(part.Value)
}

func readRule(ctx context.Context, q *dbgen.Queries, id int64) (Rule, error) {
	row, err := q.RuleGet(ctx, id)
	if err != nil {
		return Rule{}, err
	}
	return newRule(row)
}

func newRule(row dbgen.RuleSummary) (Rule, error) {
	sentence, err := api.NewRuleSentence(row)
	return Rule{
		ID: row.ID, BoardID: row.BoardID, Name: row.Name, RuleSentence: sentence, AuthorID: row.AuthorID, AuthorName: row.AuthorName,
		Paused: row.Paused, PauseReason: row.PauseReason, Problem: row.Problem, LastRefusal: row.LastRefusal, CreatedAt: row.CreatedAt,
	}, err
}
