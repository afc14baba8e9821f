package flow

import (
	"context"
	"fmt"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type Flow struct {
	Rev        int64          `json:"rev" example:"41" doc:"The board's revision when this was read"`
	Days       []string       `json:"days" doc:"The dates asked for, less any before the board's first card or after today"`
	Throughput []int64        `json:"throughput" doc:"Cards finished on each of the days"`
	CycleTime  CycleTime      `json:"cycle_time"`
	Finished   []FinishedCard `json:"finished" doc:"Cards finished on the days, latest first; at most 2,000"`
	InProgress int64          `json:"in_progress" doc:"Cards in progress now, whatever the days"`
	Aging      []AgingCard    `json:"aging" doc:"Those cards, oldest first; at most 2,000"`
	Stages     []Stage        `json:"stages" doc:"In workflow order"`
}

type CycleTime struct {
	Cards        int64  `json:"cards" doc:"Cards finished on the days whose start is known. Under 5, the percentiles are null."`
	NeverStarted int64  `json:"never_started" doc:"Cards finished on the days without entering a doing column. They have a lead time, and no cycle time."`
	P50Days      *int32 `json:"p50_days" example:"4"`
	P85Days      *int32 `json:"p85_days" example:"13"`
	P95Days      *int32 `json:"p95_days" example:"21"`
}

type FinishedCard struct {
	CardID     int64   `json:"card_id"`
	Number     *int64  `json:"number" doc:"Null, like the key and the title, if the card has left the board"`
	Key        *string `json:"key" example:"WEB-12"`
	Title      *string `json:"title"`
	FinishedOn string  `json:"finished_on" format:"date"`
	CycleDays  *int32  `json:"cycle_days" doc:"Null if the card never entered a doing column, or an import lacked its start"`
	LeadDays   int32   `json:"lead_days"`
}

type AgingCard struct {
	CardID   int64  `json:"card_id"`
	Number   int64  `json:"number"`
	Key      string `json:"key" example:"WEB-12"`
	Title    string `json:"title"`
	ColumnID int64  `json:"column_id"`
	AgeDays  *int32 `json:"age_days" doc:"Null if an import lacked the card's start"`
}

type Stage struct {
	ColumnID   int64    `json:"column_id"`
	Name       string   `json:"name" example:"Review"`
	Kind       string   `json:"kind" enum:"todo,doing,done"`
	Archived   bool     `json:"archived"`
	Arrived    []int64  `json:"arrived" doc:"Cumulative flow: cards that had come this far by the end of each of the days, and have not moved back since"`
	Cards      int64    `json:"cards" doc:"Cards that were in the column during the days. Under 5, the percentiles are null."`
	P50Seconds *float64 `json:"p50_seconds" doc:"Of each of those cards' time in the column within the days"`
	P85Seconds *float64 `json:"p85_seconds"`
	P95Seconds *float64 `json:"p95_seconds"`
}

type chartsInput struct {
	api.PathID
	Filter
}

func (h handlers) registerCharts(to *api.API) {
	api.Register(to, "GET /boards/{id}/flow", api.Doc{
		ID: "getFlow", Tag: tag, Summary: "Get a board's cycle times, aging, cumulative flow, throughput and time in each column",
	}, h.charts)
}

func (h handlers) charts(ctx context.Context, in *chartsInput) (*api.Reply[Flow], error) {
	return api.Answer(readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (flow Flow, err error) {
		s, err := in.scope(ctx, q, in.ID)
		if err != nil {
			return flow, err
		}
		flow.Rev, flow.Days = s.board.Rev, make([]string, s.days())
		for i := range flow.Days {
			flow.Days[i] = dayAfter(s.first, i)
		}
		if flow.Throughput, err = s.throughput(ctx, q); err != nil {
			return flow, err
		}
		if flow.Finished, flow.CycleTime, err = s.finished(ctx, q); err != nil {
			return flow, err
		}
		if flow.Aging, flow.InProgress, err = s.aging(ctx, q); err != nil {
			return flow, err
		}
		flow.Stages, err = s.stages(ctx, q)
		return flow, err
	}))
}

func (s scope) finished(ctx context.Context, q *dbgen.Queries) (_ []FinishedCard, summary CycleTime, _ error) {
	rows, err := q.FlowFinished(ctx, dbgen.FlowFinishedParams{BoardID: s.board.ID, FirstDay: s.first, LastDay: s.last, CardIDs: s.cardIDs, Most: maxCards})
	if len(rows) > 0 {
		summary.Cards, summary.NeverStarted = rows[0].Timed, rows[0].NeverStarted
		summary.P50Days, summary.P85Days, summary.P95Days = percentiles(summary.Cards, rows[0].Percentiles)
	}
	return api.Map(rows, func(row dbgen.FlowFinishedRow) FinishedCard {
		return FinishedCard{
			CardID: row.CardID, Number: api.OrNull(row.Number), Key: api.OrNull(s.keyOf(row.Number)), Title: api.OrNull(row.Title),
			FinishedOn: row.FinishedOn.Format(time.DateOnly), CycleDays: api.OrNull(row.CycleDays), LeadDays: row.LeadDays,
		}
	}), summary, err
}

// keyOf is empty for a card that has left the board, and so has no number.
func (s scope) keyOf(number int64) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprint(s.board.Key, "-", number)
}

func (s scope) aging(ctx context.Context, q *dbgen.Queries) (_ []AgingCard, total int64, _ error) {
	rows, err := q.FlowAging(ctx, dbgen.FlowAgingParams{BoardID: s.board.ID, CardIDs: s.cardIDs, Most: maxCards})
	if len(rows) > 0 {
		total = rows[0].Total
	}
	return api.Map(rows, func(row dbgen.FlowAgingRow) AgingCard {
		return AgingCard{
			CardID: row.CardID, Number: row.Number, Key: s.keyOf(row.Number), Title: row.Title, ColumnID: row.ColumnID, AgeDays: api.OrNull(row.AgeDays),
		}
	}), total, err
}

func (s scope) stages(ctx context.Context, q *dbgen.Queries) ([]Stage, error) {
	columns, err := q.FlowStages(ctx, s.board.ID)
	if err != nil {
		return nil, err
	}
	stages := api.Map(columns, func(c dbgen.FlowStagesRow) Stage {
		return Stage{ColumnID: c.ColumnID, Name: c.ColumnName, Kind: c.Kind, Archived: c.Archived, Arrived: make([]int64, s.days())}
	})
	if s.days() == 0 {
		return stages, nil
	}

	arrivals, err := q.FlowArrivalsByDay(ctx, dbgen.FlowArrivalsByDayParams{BoardID: s.board.ID, FirstDay: s.first, LastDay: s.last, CardIDs: s.cardIDs})
	if err != nil {
		return nil, err
	}
	for _, row := range arrivals {
		stages[row.Stage-1].Arrived[daysBetween(s.first, row.Day)] = row.Cards
	}
	stays, err := q.FlowTimeInColumn(ctx, dbgen.FlowTimeInColumnParams{
		BoardID: s.board.ID, FirstDay: s.first, LastDay: s.last, TimeZone: s.board.TimeZone, CardIDs: s.cardIDs,
	})
	staysByColumn := map[int64]dbgen.FlowTimeInColumnRow{}
	for _, row := range stays {
		staysByColumn[row.ColumnID] = row
	}

	for i := range stages {
		stage := &stages[i]
		for day := 1; day < len(stage.Arrived); day++ {
			stage.Arrived[day] += stage.Arrived[day-1]
		}
		stay := staysByColumn[stage.ColumnID]
		stage.Cards = stay.Cards
		stage.P50Seconds, stage.P85Seconds, stage.P95Seconds = percentiles(stay.Cards, stay.Percentiles)
	}
	return stages, err
}

func percentiles[T any](cards int64, values []T) (p50, p85, p95 *T) {
	if cards < minCards {
		return nil, nil, nil
	}
	return &values[0], &values[1], &values[2]
}
