package flow

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type Flow struct {
	FlowFigures

	Rev        int64          `json:"rev" example:"41" doc:"The board's revision when this was read"`
	Finished   []FinishedCard `json:"finished" doc:"Cards finished on the days, latest first; at most 2,000"`
	InProgress int64          `json:"in_progress" doc:"Cards in progress now, whatever the days"`
	Aging      []AgingCard    `json:"aging" doc:"Those cards, oldest first; at most 2,000"`
	Stages     []Stage        `json:"stages" doc:"In workflow order"`
	BurnUp     BurnUp         `json:"burn_up" doc:"Its forecast draws from the throughput of the days"`
	Previous   *FlowFigures   `json:"previous,omitempty" doc:"With compare, for as many days just before. Absent if the board had no cards yet."`
}

type chartsInput struct {
	api.PathID
	Range
	api.Filter

	Compare bool `query:"compare" doc:"Also count the previous period"`
}

func (h handlers) registerCharts(to *api.API) {
	api.Register(to, "GET /boards/{id}/flow", api.Doc{
		ID: "getFlow", Tag: tag, Summary: "Get a board's cycle times, aging, cumulative flow, throughput, blocked time, efficiency and burn-up",
		Description: "Filters judge cards as they are today, archived ones included. A card that has left the board has only the labels and assignees that it had then.",
	}, h.charts)
}

func (h handlers) charts(ctx context.Context, in *chartsInput) (*api.Reply[Flow], error) {
	var today time.Time
	flow, err := readHistory(ctx, h, func(ctx context.Context, q *dbgen.Queries) (Flow, error) {
		s, err := readScope(ctx, q, in.ID, in.Filter)
		if err != nil {
			return Flow{}, err
		}
		p, err := in.period(ctx, q, s.board)
		if err != nil {
			return Flow{}, err
		}
		today = s.board.Today
		return s.flow(ctx, q, p, in.Compare)
	})
	if err == nil {
		flow.BurnUp.Odds = oddsOfAll([]remaining{{sample{flow.Throughput, today}, flow.BurnUp.Remaining}})
	}
	return api.Answer(flow, err)
}

func (s scope) flow(ctx context.Context, q *dbgen.Queries, p period, compare bool) (flow Flow, err error) {
	tallies, stages := []*tally{newTally(p)}, newStageTally(s.workflow, p)
	if compare && p.days() > 0 {
		before, err := readPeriod(ctx, q, s.board, p.first.AddDate(0, 0, -p.days()), p.first.AddDate(0, 0, -1))
		if err != nil {
			return flow, err
		}
		if before.days() > 0 {
			tallies = append(tallies, newTally(before))
		}
	}
	if p.days() > 0 {
		if err := s.tally(ctx, q, tallies, stages); err != nil {
			return flow, err
		}
	}

	flow = Flow{FlowFigures: tallies[0].result(), Rev: s.board.Rev, InProgress: s.count(place.isInProgress), Stages: stages.result()}
	flow.BurnUp = newBurnUp(p, s.count(place.isOpen))
	flow.BurnUp.add(flow.Stages)
	if len(tallies) > 1 {
		flow.Previous = new(tallies[1].result())
	}
	if flow.Finished, err = tallies[0].finishes.latest(ctx, q, s.workflow); err != nil {
		return flow, err
	}
	ages, err := s.ages(ctx, q)
	if err != nil {
		return flow, err
	}
	flow.Aging, err = s.aging(ctx, q, ages[:min(len(ages), maxCards)])
	return flow, err
}

// tally reads only the cards that something has happened to since the last tally's period began. All others are where
// they were, so the columns' counts, less the cards that were read, say how many rest in each place.
func (s scope) tally(ctx context.Context, q *dbgen.Queries, tallies []*tally, stages *stageTally) error {
	since := tallies[len(tallies)-1].since
	moved, err := q.FlowCardsMovedSince(ctx, dbgen.FlowCardsMovedSinceParams{ColumnIDs: s.columnIDs(ofKind(todo, doing, done, dropped)), Since: since})
	if err != nil {
		return err
	}
	blocked, err := s.blockedSince(ctx, q, since)
	if err != nil {
		return err
	}
	withdrawn, err := q.FlowCardsIn(ctx, s.columnIDs(func(c *column) bool { return c.isActive() && c.ArchivedAt != nil && !c.ArchivedAt.Before(since) }))
	if err != nil {
		return err
	}

	resting := maps.Clone(s.counts)
	err = s.eachHistory(ctx, q, slices.Concat(moved, blocked, withdrawn), withHolds, func(h history) {
		resting[h.place]--
		stages.add(h)
		for _, t := range tallies {
			t.add(h)
		}
	})
	for place, cards := range resting {
		stages.addResting(place, cards)
	}
	return err
}
