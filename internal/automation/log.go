package automation

import (
	"context"
	"math"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type RuleRun struct {
	ID        int64     `json:"id" example:"81"`
	Outcome   string    `json:"outcome" enum:"done,refused,stopped" doc:"Unless it is done, the run changed nothing. stopped is the end of a chain of rules."`
	Reason    string    `json:"reason" doc:"Why it was refused or stopped, for people"`
	At        time.Time `json:"at"`
	CardID    int64     `json:"card_id" example:"7"`
	CardKey   string    `json:"card_key" example:"WEB-12" doc:"Empty, like the title, once the card has left the board"`
	CardTitle string    `json:"card_title" example:"Renew the certificate"`
}

type RuleLog struct {
	Runs       []RuleRun `json:"runs"`
	NextCursor *string   `json:"next_cursor"`
}

type logInput struct {
	api.PathID
	api.Paging
}

type logKey struct{ Run int64 }

func (h handlers) registerLog(to *api.API) {
	api.Register(to, "GET /rules/{id}/log", api.Doc{
		ID: "listRuleRuns", Tag: tag, Summary: "List a rule's runs, latest first", Description: "They are kept for 30 days.",
	}, h.log)
}

func (h handlers) log(ctx context.Context, in *logInput) (*api.Reply[RuleLog], error) {
	before := logKey{math.MaxInt64}
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page RuleLog, err error) {
		if err := q.RuleAuthorizeReader(ctx, dbgen.RuleAuthorizeReaderParams{Actor: api.UserID(ctx), RuleID: in.ID}); err != nil {
			return page, err
		}
		rows, err := q.RuleListRuns(ctx, dbgen.RuleListRunsParams{RuleID: in.ID, BeforeID: before.Run, PageSize: in.FetchLimit()})
		runs := api.Map(rows, func(row dbgen.RuleListRunsRow) RuleRun { return RuleRun(row) })
		page.Runs, page.NextCursor = api.CutPage(runs, in.PageSize, func(run RuleRun) logKey { return logKey{run.ID} })
		return page, err
	}))
}
