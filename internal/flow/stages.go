package flow

import (
	"slices"
	"time"

	"example.com/laneway/internal/api"
)

type Stage struct {
	ColumnID   int64    `json:"column_id"`
	Name       string   `json:"name" example:"Review"`
	Kind       string   `json:"kind" enum:"todo,doing,done"`
	Waiting    bool     `json:"waiting" doc:"Time in it is not work"`
	Archived   bool     `json:"archived"`
	Arrived    []int64  `json:"arrived" doc:"Cumulative flow: cards that had come this far by the end of each of the days, and have not moved back since"`
	Cards      int64    `json:"cards" doc:"Cards that were in the column during the days. Under 5, the percentiles are null."`
	P50Seconds *float64 `json:"p50_seconds" doc:"Of each of those cards' time in the column within the days"`
	P85Seconds *float64 `json:"p85_seconds"`
	P95Seconds *float64 `json:"p95_seconds"`
}

// A stageTally sums cumulative flow and time in column.
type stageTally struct {
	period

	columns []*column
	arrived [][]int64   // by stage and day. Earlier arrivals are counted on the first day.
	stays   [][]float64 // by stage, each card's seconds
	resting []int64     // by stage, the cards that were there throughout, and are not in stays
}

func newStageTally(w workflow, p period) *stageTally {
	return &stageTally{
		period: p, columns: w.stages, arrived: api.Map(w.stages, func(*column) []int64 { return make([]int64, p.days()) }),
		stays: make([][]float64, len(w.stages)), resting: make([]int64, len(w.stages)),
	}
}

func (t *stageTally) add(h history) {
	if t.days() == 0 {
		return
	}
	t.addStays(h)
	if h.isAbandoned() {
		return
	}
	stage := 0
	for _, v := range h.visits {
		for ; v.reached != nil && stage <= v.reached.stage; stage++ {
			t.arrive(stage, v.EnteredOn, 1)
		}
	}
}

// addResting counts cards that have not moved since before the period. Their place says all that matters of them.
func (t *stageTally) addResting(at place, cards int64) {
	if t.days() == 0 || at.isPurged() || at.column.Kind == dropped {
		return
	}
	if at.live {
		t.resting[at.column.stage] += cards
	}
	for stage := 0; stage <= at.column.stage && !at.isAbandoned(); stage++ {
		t.arrive(stage, t.first, cards)
	}
}

func (t *stageTally) arrive(stage int, day time.Time, cards int64) {
	if !day.After(t.last) {
		t.arrived[stage][max(0, daysBetween(t.first, day))] += cards
	}
}

// addStays leaves a card out of a column if a gap in imported history blurs its time there. A gap before a visit that
// began before the period does not.
func (t *stageTally) addStays(h history) {
	seconds, blurred := map[int]float64{}, map[int]bool{}
	for i, v := range h.visits {
		beganEarlier := v.EnteredAt.Before(t.since)
		if v.column.Kind == dropped || v.EnteredOn.After(t.last) || beganEarlier && !v.LeftAt.After(t.since) {
			continue
		}
		seconds[v.column.stage] += t.within(span{v.EnteredAt, v.LeftAt}).seconds()
		if v.HistoryMissing && !beganEarlier || i+1 < len(h.visits) && h.visits[i+1].HistoryMissing {
			blurred[v.column.stage] = true
		}
	}
	for stage, stay := range seconds {
		if !blurred[stage] {
			t.stays[stage] = append(t.stays[stage], stay)
		}
	}
}

func (t *stageTally) result() []Stage {
	return api.Map(t.columns, func(c *column) Stage {
		stage := Stage{ColumnID: c.ID, Name: c.Name, Kind: c.Kind, Waiting: c.Waiting, Archived: c.ArchivedAt != nil, Arrived: slices.Clone(t.arrived[c.stage])}
		for day := 1; day < len(stage.Arrived); day++ {
			stage.Arrived[day] += stage.Arrived[day-1]
		}
		stays := t.stays[c.stage]
		slices.Sort(stays)
		stage.Cards = int64(len(stays)) + t.resting[c.stage]
		stage.P50Seconds, stage.P85Seconds, stage.P95Seconds = percentiles(stage.Cards, func(i int64) float64 {
			if i < int64(len(stays)) {
				return stays[i]
			}
			return t.seconds()
		})
		return stage
	})
}
