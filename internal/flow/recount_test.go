package flow_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestViewsAgreeWithADiaryOfRandomChanges(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			app := testkit.Start(t)
			d := newBoard(t, app, app.User("Owner"), diaryColumns).keepDiary(seed)
			d.checkBlockedPeriods()
			d.checkCycles()
			d.checkRework()
			d.checkDays()
			d.checkValues()
			d.checkManual()
			d.checkFlow()
			d.checkReplay()
			d.checkOverview()
		})
	}
}

func (d *diary) checkBlockedPeriods() {
	var want []string
	for card, id := range d.ids {
		for _, period := range runs(func(tick int) string { return map[bool]string{true: "blocked"}[d.blocked(tick, card)] }) {
			reason, ticks := "-", "-"
			for _, looks := range d.looks[period.begin:period.end] {
				reason = cmp.Or(looks[card].reason, reason)
			}
			if period.end < diaryTicks {
				ticks = fmt.Sprint(period.end - period.begin)
			}
			want = append(want, fmt.Sprintf("%d %v %s %s %t", id, period, ticks, reason, reason != "-"))
		}
	}
	d.agrees("blocked_periods", fmt.Sprintf("card_id, %s, %s, CASE WHEN ended_at IS NOT NULL THEN seconds / %v END, reason, marked",
		d.tickOf("began_at"), d.tickOf("ended_at"), tickLength.Seconds()), "ORDER BY card_id, began_at", want)
}

func (d *diary) checkCycles() {
	var want []string
	for card, id := range d.ids {
		started, finished := d.cycle(card)
		if finished == never {
			continue
		}
		efficiency, due := "-", "- -"
		if started != never {
			worked := 0
			for tick := started; tick < finished; tick++ {
				if l := d.looks[tick][card]; l.inProgress() && l.column != queue && !d.blocked(tick, card) {
					worked++
				}
			}
			efficiency = fmt.Sprint(float64(worked) / float64(finished-started))
		}
		if date := d.looks[finished][card].dueDate; date != "" {
			due = fmt.Sprint(date, " ", d.day(finished) <= date)
		}
		want = append(want, fmt.Sprint(id, " ", efficiency, " ", due))
	}
	d.agrees("cycle_times", "card_id, flow_efficiency, due_date, met_due_date", "ORDER BY card_id", want)
}

func (d *diary) checkRework() {
	var want []string
	for card, id := range d.ids {
		from := backlog
		for tick, looks := range d.looks {
			to := looks[card].column
			if to < from {
				want = append(want, fmt.Sprintf("%d %s %s %s %t", id, d.day(tick), d.Columns[from].Name, d.Columns[to].Name, from == done))
			}
			if to != dropped {
				from = to
			}
		}
	}
	d.agrees("rework", "card_id, moved_on, from_column_name, to_column_name, reopened", "ORDER BY card_id, moved_at", want)
}

func (d *diary) checkDays() {
	arrived, started, finished, abandoned := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	for card := range d.ids {
		open := runs(func(tick int) string { return map[bool]string{true: "open"}[d.looks[tick][card].open()] })
		arrived[d.day(open[0].begin)]++
		start, finish := d.cycle(card)
		if start != never {
			started[d.day(start)]++
		}
		if end := open[len(open)-1].end; finish != never {
			finished[d.day(finish)]++
		} else if end < diaryTicks {
			abandoned[d.day(end)]++
		}
	}

	var arrivals, inProgress []string
	for tick, looks := range d.looks {
		day := d.day(tick)
		if tick+1 < diaryTicks && d.day(tick+1) == day {
			continue
		}
		var cards, waiting int
		for _, l := range looks {
			if l.inProgress() {
				cards++
			}
			if l.inProgress() && l.column == queue {
				waiting++
			}
		}
		inProgress = append(inProgress, fmt.Sprint(day, " ", cards, waiting))
		arrivals = append(arrivals, fmt.Sprint(day, " ", arrived[day], started[day], finished[day], abandoned[day]))
	}
	d.agrees("work_in_progress", "day, cards, waiting", "ORDER BY day", inProgress)
	d.agrees("arrivals", "day, arrived, started, finished, abandoned", "ORDER BY day", arrivals)
}

func (d *diary) checkValues() {
	for field, of := range map[string]func(look) string{
		"due_date":     func(l look) string { return l.dueDate },
		"label_ids":    func(l look) string { return l.label },
		"assignee_ids": func(l look) string { return l.assignee },
	} {
		var periods, changes []string
		for card, id := range d.ids {
			before := "-"
			for _, period := range runs(func(tick int) string { return of(d.looks[tick][card]) }) {
				periods = append(periods, fmt.Sprintf("%d %v %s %d", id, period, period.value, d.tags[period.value]))
				changes = append(changes, fmt.Sprintf("%d %d %s %s Owner", id, period.begin, before, period.value))
				before = period.value
			}
		}
		ofField := fmt.Sprintf("AND field = '%s' ORDER BY card_id, ", field)
		d.agrees("value_periods", fmt.Sprintf("card_id, %s, %s, value, coalesce(value_id, 0)", d.tickOf("began_at"), d.tickOf("ended_at")),
			ofField+"began_at", periods)
		if field == "due_date" {
			d.agrees("changes", fmt.Sprintf("card_id, %s, old_value, new_value, actor_name", d.tickOf("changed_at")), ofField+"changed_at", changes)
		}
	}
}

func TestCardsAgreeWithTheAPIAfterRandomWrites(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	writer, random := testkit.NewRandomWriter(app, owner, board, 12), rand.New(rand.NewPCG(3, 20))
	shared := func(c api.Card) string {
		return string(api.JSON([]any{
			c.Key, c.Title, c.ColumnID, c.ParentID, c.Share, c.Progress, c.Priority, c.StartDate, c.DueDate, c.Overdue, c.Estimate,
			c.Blocked, c.BlockedReason, c.OpenBlockers, c.LabelIDs, c.AssigneeIDs, c.TasksDone, c.TasksTotal, c.CommentCount, c.CreatedBy,
			c.CreatedAt.UTC(), c.UpdatedAt.UTC(), c.ArchivedAt != nil, c.ChildCount, c.ChildrenTotal, c.ChildrenDone, c.EstimateTotal,
		}))
	}
	parents := 0
	for round := range 9 {
		for range 40 {
			writer.Write(random)
		}
		owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"rollup": []string{"shares", "count", "estimate"}[round%3]}).OK()
		for _, row := range testkit.Column[api.Card](app.SQL, `
			SELECT jsonb_strip_nulls(to_jsonb(c)) || coalesce(to_jsonb(p), '{}')
			    || jsonb_build_object('id', c.card_id, 'label_ids', ARRAY(SELECT unnest(c.label_ids) ORDER BY 1))
			FROM analytics.cards c LEFT JOIN analytics.progress p USING (board_id, card_id) WHERE c.number IS NOT NULL`) {
			testkit.Equal(t, fmt.Sprint("card ", row.ID, " in round ", round), shared(row), shared(owner.Card(row.ID).Card))
			parents += min(1, int(row.ChildrenTotal))
		}
	}
	testkit.Equal(t, "some parents were compared", parents > 9, true)
}
