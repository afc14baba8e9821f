package flow

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

const maxCauses = 100

type BlockedTime struct {
	Cards   int64          `json:"cards" doc:"Cards that were blocked during the days"`
	Seconds float64        `json:"seconds" doc:"Their time blocked within the days"`
	Causes  []BlockedCause `json:"causes" doc:"Longest first; at most 100"`
}

type BlockedCause struct {
	Reason  *string `json:"reason" example:"Waiting for the supplier" doc:"Null if none was given"`
	ByCard  bool    `json:"by_card" doc:"No reason was given, and another card was the blocker"`
	Times   int64   `json:"times"`
	Seconds float64 `json:"seconds"`
}

type cause struct {
	reason string
	byCard bool
}

func causeOf(hold dbgen.FlowHoldsRow) cause {
	return cause{hold.Reason, hold.Reason == "" && hold.HadBlockers}
}

type blockedTally struct {
	cards   int64
	seconds float64
	causes  map[cause]BlockedCause
}

func (t *blockedTally) add(h history, during span) {
	var blocked bool
	for _, hold := range h.holds {
		seconds := during.within(span{hold.BeganAt, hold.EndedAt}).seconds()
		if seconds == 0 {
			continue
		}
		why := causeOf(hold)
		sum := t.causes[why]
		sum.Times, sum.Seconds = sum.Times+1, sum.Seconds+seconds
		t.causes[why], t.seconds, blocked = sum, t.seconds+seconds, true
	}
	if blocked {
		t.cards++
	}
}

func (t *blockedTally) result() BlockedTime {
	longest := slices.SortedFunc(maps.Keys(t.causes), func(a, b cause) int {
		return cmp.Or(cmp.Compare(t.causes[b].Seconds, t.causes[a].Seconds), cmp.Compare(a.reason, b.reason))
	})
	causes := make([]BlockedCause, min(len(longest), maxCauses))
	for i := range causes {
		causes[i] = t.causes[longest[i]]
		causes[i].Reason, causes[i].ByCard = api.OrNull(longest[i].reason), longest[i].byCard
	}
	return BlockedTime{Cards: t.cards, Seconds: t.seconds, Causes: causes}
}

// ongoingHolds has one for each card that is blocked now, the longest first.
func (s scope) ongoingHolds(ctx context.Context, q *dbgen.Queries) (holds []dbgen.FlowHoldsRow, _ error) {
	ids, err := s.blockedSince(ctx, q, time.Now())
	if err != nil {
		return nil, err
	}
	err = s.eachHistory(ctx, q, ids, withHolds, func(h history) {
		holds = append(holds, slices.DeleteFunc(h.holds, func(hold dbgen.FlowHoldsRow) bool { return !hold.Ongoing })...)
	})
	slices.SortStableFunc(holds, func(a, b dbgen.FlowHoldsRow) int { return a.BeganAt.Compare(b.BeganAt) })
	return holds, err
}
