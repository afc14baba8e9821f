package flow_test

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

func (d *diary) now(card int) look { return d.looks[diaryTicks-1][card] }

func (d *diary) cardsWhere(chosen func(card int) bool) (cards []int) {
	for card := range d.ids {
		if chosen(card) {
			cards = append(cards, card)
		}
	}
	return cards
}

func (d *diary) checkFlow() {
	for filter, passes := range map[string]func(l look) bool{
		"":                                  func(look) bool { return true },
		fmt.Sprint("label=", d.tags["Bug"]): func(l look) bool { return l.label == "Bug" },
		"assignee=me&not=assignee":          func(l look) bool { return l.assignee != "Owner" },
		"due=any&q=card":                    func(l look) bool { return l.dueDate != "" },
		"state=finished&lane=priority:none": func(l look) bool { return l.column >= done },
	} {
		cards := d.cardsWhere(func(card int) bool { return passes(d.now(card)) })
		for _, days := range [][2]int{{-40, -1}, {-25, -11}} {
			got := d.flow(fmt.Sprintf("compare=true&from=%s&to=%s&%s", d.date(days[0]), d.date(days[1]), filter))
			d.checkFigures(filter, got.FlowFigures, cards, days[0], days[1])
			d.checkFigures("before "+filter, *got.Previous, cards, 2*days[0]-days[1]-1, days[0]-1)
			d.checkBurnUp(filter, got, cards)
		}
	}
}

// lifeOf gives the ticks at which a card arrived and was abandoned.
func (d *diary) lifeOf(card int) (arrived, abandoned int) {
	open := runs(func(tick int) string { return map[bool]string{true: "open"}[d.looks[tick][card].open()] })
	if l := d.now(card); l.open() || l.column == done {
		return open[0].begin, never
	}
	return open[0].begin, open[len(open)-1].end
}

func (d *diary) checkFigures(what string, got flow.FlowFigures, cards []int, first, last int) {
	var days []string
	for day := first; day <= last; day++ {
		days = append(days, d.date(day))
	}
	daily := [4][]int64{}
	for i := range daily {
		daily[i] = make([]int64, len(days))
	}
	var cycle flow.FlowEfficiency
	blockedCards, blockedHours := 0, map[string]int{}
	for _, card := range cards {
		arrived, abandoned := d.lifeOf(card)
		started, finished := d.cycle(card)
		for i, tick := range []int{arrived, started, finished, abandoned} {
			if day := slices.Index(days, d.day(tick)); tick != never && day >= 0 {
				daily[i][day]++
			}
		}
		if started != never && finished != never && slices.Contains(days, d.day(finished)) {
			d.addCycle(&cycle, card, started, finished)
		}
		if d.addBlockedHours(blockedHours, card, days) {
			blockedCards++
		}
	}
	testkit.Equal(d.t, "days of "+what, got.Days, days)
	testkit.Equal(d.t, "daily counts of "+what, [4][]int64{got.Arrived, got.Started, got.Throughput, got.Abandoned}, daily)
	if cycle.Cards > 0 {
		cycle.Share = new(cycle.WorkingSeconds / (cycle.WorkingSeconds + cycle.BlockedSeconds + cycle.WaitingSeconds))
	}
	testkit.Equal(d.t, "efficiency of "+what, got.Efficiency, cycle)

	gotHours := map[string]int{"all": int(got.Blocked.Seconds / 3600)}
	for _, cause := range got.Blocked.Causes {
		gotHours[map[bool]string{true: "another card", false: orDash(cause.Reason)}[cause.ByCard]] = int(cause.Seconds / 3600)
	}
	blockedHours["all"] += 0
	testkit.Equal(d.t, "blocked time of "+what, fmt.Sprint(got.Blocked.Cards, gotHours), fmt.Sprint(blockedCards, blockedHours))
}

func (d *diary) addCycle(sum *flow.FlowEfficiency, card, started, finished int) {
	sum.Cards++
	for tick := started; tick < finished; tick++ {
		switch l := d.looks[tick][card]; {
		case d.blocked(tick, card):
			sum.BlockedSeconds += tickLength.Seconds()
		case l.inProgress() && l.column != queue:
			sum.WorkingSeconds += tickLength.Seconds()
		default:
			sum.WaitingSeconds += tickLength.Seconds()
		}
	}
}

func (d *diary) addBlockedHours(hours map[string]int, card int, days []string) (some bool) {
	for _, period := range runs(func(tick int) string { return map[bool]string{true: "blocked"}[d.blocked(tick, card)] }) {
		reason := "another card"
		for _, looks := range d.looks[period.begin:period.end] {
			reason = cmp.Or(looks[card].reason, reason)
		}
		for at := d.at(period.begin); at.Before(d.at(period.end)); at = at.Add(time.Hour) {
			if slices.Contains(days, at.In(d.zone).Format(time.DateOnly)) {
				hours[reason]++
				hours["all"]++
				some = true
			}
		}
	}
	return some
}

func (d *diary) checkBurnUp(what string, got flow.Flow, cards []int) {
	want := flow.BurnUp{Scope: make([]int64, len(got.Days)), Done: make([]int64, len(got.Days)), Odds: got.BurnUp.Odds}
	for _, card := range cards {
		arrived, abandoned := d.lifeOf(card)
		_, finished := d.cycle(card)
		if d.now(card).open() {
			want.Remaining++
		}
		for i, day := range got.Days {
			if abandoned == never && d.day(arrived) <= day {
				want.Scope[i]++
			}
			if finished != never && d.day(finished) <= day {
				want.Done[i]++
			}
		}
	}
	testkit.Equal(d.t, "burn-up of "+what, got.BurnUp, want)
}

func (d *diary) checkReplay() {
	for tick := 0; tick < diaryTicks; tick += 19 {
		// At the very instant of a change, and just before the next.
		for _, at := range []time.Time{d.at(tick), d.at(tick + 1).Add(-time.Microsecond)} {
			for place, column := range d.replay(at, "").Columns {
				want := api.Map(d.cardsWhere(func(card int) bool {
					l := d.looks[tick][card]
					return l.exists && !l.archived && l.column == place
				}), func(card int) string { return fmt.Sprint(d.ids[card], d.blocked(tick, card)) })
				got := api.Map(column.Cards, func(c flow.ReplayCard) string { return fmt.Sprint(c.CardID, c.Blocked) })
				slices.Sort(got)
				slices.Sort(want)
				testkit.Equal(d.t, fmt.Sprint(column.Name, " at tick ", tick), fmt.Sprint(column.Count, got), fmt.Sprint(len(want), want))
			}
		}
	}
}

func (d *diary) checkOverview() {
	var cycleDays []int
	age := func(card int, until string) int {
		started, _ := d.cycle(card)
		from, _ := time.Parse(time.DateOnly, d.day(started))
		to, _ := time.Parse(time.DateOnly, until)
		return int(to.Sub(from).Hours()/24) + 1
	}
	for card := range d.ids {
		if started, finished := d.cycle(card); started != never && finished != never {
			cycleDays = append(cycleDays, age(card, d.day(finished)))
		}
	}
	slices.Sort(cycleDays)
	var usual *int32
	for i, days := range slices.Backward(cycleDays) {
		if len(cycleDays) >= 5 && 100*(i+1) >= 85*len(cycleDays) {
			usual = new(int32(days))
		}
	}

	for query, name := range map[string]string{"": "", "assignee=me": "Owner", fmt.Sprint("assignee=", d.tags["Editor"]): "Editor"} {
		count := func(chosen func(card int) bool) int {
			return len(d.cardsWhere(func(card int) bool { return (name == "" || d.now(card).assignee == name) && chosen(card) }))
		}
		testkit.Equal(d.t, "overview with "+query, overview(d.owner, query).Boards, []flow.OverviewBoard{{
			BoardID: d.ID, Name: d.Name, P85Days: usual,
			Waiting:    int64(count(func(card int) bool { return d.now(card).open() && !d.now(card).inProgress() })),
			InProgress: int64(count(func(card int) bool { return d.now(card).inProgress() })),
			Finished:   int64(count(func(card int) bool { return d.now(card).column == done })),
			Blocked:    count(func(card int) bool { return d.blocked(diaryTicks-1, card) }),
			Aging: count(func(card int) bool {
				return usual != nil && d.now(card).inProgress() && age(card, d.date(0)) > int(*usual)
			}),
		}})
	}
}
