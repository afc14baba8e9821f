package flow

// FlowFigures are what is counted for any period.
type FlowFigures struct {
	Days       []string       `json:"days" doc:"The dates asked for, less any before the board's first card or after today"`
	Arrived    []int64        `json:"arrived" doc:"Cards that first came to the board on each of the days"`
	Started    []int64        `json:"started" doc:"Cards started on each of the days"`
	Throughput []int64        `json:"throughput" doc:"Cards finished on each of the days"`
	Abandoned  []int64        `json:"abandoned" doc:"Cards that were dropped, or left unfinished, on each of the days"`
	CycleTime  CycleTime      `json:"cycle_time"`
	Efficiency FlowEfficiency `json:"efficiency"`
	Blocked    BlockedTime    `json:"blocked"`
}

// A tally sums a period's figures. It must be given every card that moved or was blocked in the period.
type tally struct {
	period

	arrived, started, abandoned []int64
	finishes                    finishes
	blocked                     blockedTally
}

func newTally(p period) *tally {
	daily := func() []int64 { return make([]int64, p.days()) }
	return &tally{period: p, arrived: daily(), started: daily(), abandoned: daily(), blocked: blockedTally{causes: map[cause]BlockedCause{}}}
}

func (t *tally) add(h history) {
	t.count(t.arrived, h.visits[0].EnteredOn)
	if h.started != nil {
		t.count(t.started, h.started.on)
	}
	if h.finished != nil && t.has(h.finished.on) {
		t.finishes = append(t.finishes, h.finish())
	}
	if h.isAbandoned() {
		t.count(t.abandoned, h.abandonedOn())
	}
	t.blocked.add(h, t.span)
}

func (t *tally) result() FlowFigures {
	return FlowFigures{
		Days: t.dates(), Arrived: t.arrived, Started: t.started, Throughput: t.finishes.throughput(t.period), Abandoned: t.abandoned,
		CycleTime: t.finishes.cycleTime(), Efficiency: t.finishes.efficiency(), Blocked: t.blocked.result(),
	}
}
