package flow

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type CycleTime struct {
	Cards        int64  `json:"cards" doc:"Cards finished on the days whose start is known. Under 5, the percentiles are null."`
	NeverStarted int64  `json:"never_started" doc:"Cards finished on the days without entering a doing column. They have a lead time, and no cycle time."`
	P50Days      *int32 `json:"p50_days" example:"4"`
	P85Days      *int32 `json:"p85_days" example:"13"`
	P95Days      *int32 `json:"p95_days" example:"21"`
}

type FlowEfficiency struct {
	Cards          int64    `json:"cards" doc:"Cards finished on the days whose time from start to finish is wholly known"`
	Share          *float64 `json:"share" example:"0.42" doc:"The part of that time that was work, from 0 to 1. Null with no cards."`
	WorkingSeconds float64  `json:"working_seconds" doc:"Unblocked, in doing columns that are not marked as waiting"`
	BlockedSeconds float64  `json:"blocked_seconds"`
	WaitingSeconds float64  `json:"waiting_seconds" doc:"The rest"`
}

type FinishedCard struct {
	CardID         int64    `json:"card_id"`
	Number         *int64   `json:"number" doc:"Null, like the key and the title, if the card has left the board"`
	Key            *string  `json:"key" example:"WEB-12"`
	Title          *string  `json:"title"`
	FinishedOn     string   `json:"finished_on" format:"date"`
	CycleDays      *int32   `json:"cycle_days" doc:"Null if the card never entered a doing column, or an import lacked its start"`
	LeadDays       int32    `json:"lead_days"`
	FlowEfficiency *float64 `json:"flow_efficiency" doc:"From 0 to 1. Null if some of its time from start to finish is not known."`
}

// A finish is what is kept of a finished card's history.
type finish struct {
	moment
	cycleSplit

	cardID       int64
	cycleDays    int32 // 0 if it has none
	neverStarted bool
}

type finishes []finish

func (h history) finish() finish {
	return finish{*h.finished, h.cycle(), h.cardID, h.daysUntil(h.finished.on), h.neverStarted}
}

func (all finishes) throughput(p period) dailyThroughput {
	daily := make(dailyThroughput, p.days())
	for _, f := range all {
		p.count(daily, f.on)
	}
	return daily
}

func (all finishes) cycleTime() (summary CycleTime) {
	var days []int32
	for _, f := range all {
		if f.cycleDays > 0 {
			days = append(days, f.cycleDays)
		} else if f.neverStarted {
			summary.NeverStarted++
		}
	}
	slices.Sort(days)
	summary.Cards = int64(len(days))
	summary.P50Days, summary.P85Days, summary.P95Days = percentiles(summary.Cards, func(i int64) int32 { return days[i] })
	return summary
}

func (all finishes) efficiency() (e FlowEfficiency) {
	var sum cycleSplit
	for _, f := range all {
		if f.whole > 0 {
			e.Cards++
			sum = cycleSplit{sum.whole + f.whole, sum.working + f.working, sum.blocked + f.blocked}
		}
	}
	e.Share, e.WorkingSeconds, e.BlockedSeconds, e.WaitingSeconds = sum.share(), sum.working, sum.blocked, max(0, sum.whole-sum.working-sum.blocked)
	return e
}

func (c cycleSplit) share() *float64 {
	if c.whole == 0 {
		return nil
	}
	return new(min(1, max(0, c.working/c.whole))) // rounding may have taken it outside
}

func (all finishes) latest(ctx context.Context, q *dbgen.Queries, w workflow) ([]FinishedCard, error) {
	slices.SortFunc(all, func(a, b finish) int { return cmp.Or(b.at.Compare(a.at), cmp.Compare(b.cardID, a.cardID)) })
	listed := all[:min(len(all), maxCards)]
	facts, err := w.facts(ctx, q, api.Map(listed, func(f finish) int64 { return f.cardID }))
	return api.Map(listed, func(f finish) FinishedCard {
		card := facts[f.cardID]
		return FinishedCard{
			CardID: f.cardID, Number: api.OrNull(card.Number), Key: api.OrNull(w.keyOf(card.Number)), Title: api.OrNull(card.Title),
			FinishedOn: f.on.Format(time.DateOnly), CycleDays: api.OrNull(f.cycleDays), LeadDays: max(1, f.cycleDays, countDays(card.CreatedOn, f.on)),
			FlowEfficiency: f.share(),
		}
	}), err
}

// percentiles are by nearest rank. sorted gives a value by its place, from 0.
func percentiles[T any](values int64, sorted func(i int64) T) (p50, p85, p95 *T) {
	if values < minCards {
		return nil, nil, nil
	}
	at := func(percent int64) *T { return new(sorted((values*percent+99)/100 - 1)) }
	return at(50), at(85), at(95)
}

// finishes are of those of the cards that have finished. They count no time as blocked.
func (s scope) finishes(ctx context.Context, q *dbgen.Queries, cardIDs []int64) (all finishes, _ error) {
	err := s.eachHistory(ctx, q, cardIDs, visitsOnly, func(h history) {
		if h.finished != nil {
			all = append(all, h.finish())
		}
	})
	return all, err
}
