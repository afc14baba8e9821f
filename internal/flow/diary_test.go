package flow_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/laneway/internal/testkit"
)

const (
	diaryColumns = "Backlog:todo Build:doing Queue:doing Test:doing Done:done Dropped:dropped"
	diaryTicks   = 400
	diaryCards   = 24
	tickLength   = 5 * time.Hour
)

// Places in diaryColumns. Queue is marked as waiting.
const (
	backlog = iota
	build
	queue
	test
	done
	dropped
)

// A look is all that a diary knows of a card at one tick.
type look struct {
	exists, archived bool
	column           int
	reason           string // why it is marked as blocked, if it is
	blocker          int64
	dueDate          string
	label, assignee  string
}

// A diary makes one random change to a board at each tick, through the API, and notes how every card then looks.
// Counting ticks in it gives the figures without the record, and without any arithmetic on ranges.
type diary struct {
	*pastBoard

	random *rand.Rand
	zone   *time.Location
	start  time.Time
	ids    []int64
	tags   map[string]int64
	looks  [][diaryCards]look // by tick, then by card
}

func (b *pastBoard) keepDiary(seed uint64) *diary {
	b.endingToday()
	d := &diary{
		pastBoard: b, random: rand.New(rand.NewPCG(seed, 20)),
		zone:  time.FixedZone("", (12-b.dayZero.Hour())*3600),
		start: b.dayZero.Truncate(time.Hour).Add(-diaryTicks * tickLength),
		tags:  map[string]int64{"Bug": b.owner.NewLabel(b.Board, "Bug"), "Chore": b.owner.NewLabel(b.Board, "Chore"), "Owner": b.owner.ID},
	}
	d.tags["Editor"] = b.owner.Add(b.Board, b.app.User("Editor"), "editor").ID
	b.do("PATCH /columns/%d", b.Columns[queue].ID, JSON{"waiting": true})

	var now [diaryCards]look
	for tick := range diaryTicks {
		if len(d.ids) == 0 || len(d.ids) < diaryCards && d.random.IntN(10) == 0 {
			now[len(d.ids)] = look{exists: true}
			d.ids = append(d.ids, b.owner.NewCard(b.Columns[backlog].ID, fmt.Sprint("Card ", len(d.ids))).ID)
		} else {
			card := d.random.IntN(len(d.ids))
			d.change(tick, card, &now[card])
		}
		d.backdate(tick)
		d.looks = append(d.looks, now)
	}
	return d
}

func (d *diary) change(tick, card int, l *look) {
	id := d.ids[card]
	switch n := d.random.IntN(20); {
	case l.archived:
		l.archived = false
		d.do("POST /cards/%d/restore", id, nil)
	case n < 9:
		if l.column < done && n < 6 {
			l.column++
		} else {
			l.column = d.random.IntN(dropped + 1)
		}
		d.owner.Move(id, JSON{"column_id": d.Columns[l.column].ID})
	case n < 12:
		l.reason = d.oneOf("", "", "Supplier", "Legal")
		d.owner.Edit(id, JSON{"blocked": l.reason != "", "blocked_reason": l.reason})
	case n < 14:
		l.dueDate = d.day(tick + d.random.IntN(100))
		d.owner.Edit(id, JSON{"due_date": l.dueDate})
	case n < 16:
		d.swap(id, "labels", &l.label, d.oneOf("", "Bug", "Chore"))
	case n < 18:
		d.swap(id, "assignees", &l.assignee, d.oneOf("", "Owner", "Editor"))
	case n == 18 && l.blocker != 0:
		d.owner.Do(fmt.Sprintf("DELETE /cards/%d/blockers/%d", id, l.blocker), nil).OK()
		l.blocker = 0
	case n == 18 && card > 0:
		l.blocker = d.ids[d.random.IntN(card)]
		d.owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", id, l.blocker), nil).OK()
	default:
		l.archived = true
		d.do("POST /cards/%d/archive", id, nil)
	}
}

func (d *diary) oneOf(values ...string) string { return values[d.random.IntN(len(values))] }

func (d *diary) swap(id int64, kind string, held *string, next string) {
	if *held != "" {
		d.owner.Do(fmt.Sprintf("DELETE /cards/%d/%s/%d", id, kind, d.tags[*held]), nil).OK()
	}
	if *held = next; next != "" {
		d.owner.Do(fmt.Sprintf("PUT /cards/%d/%s/%d", id, kind, d.tags[next]), nil).OK()
	}
}

// backdate moves what has just happened to the time of the tick.
func (d *diary) backdate(tick int) {
	d.app.SQL.Exec(`
		WITH changed AS (UPDATE changes SET at = $1 WHERE at > $1)
		UPDATE memberships SET entered_at = least(entered_at, $1), left_at = CASE WHEN left_at IS NOT NULL THEN $1::timestamptz END
		WHERE entered_at > $1 OR left_at > $1`, d.at(tick))
}

func (d *diary) at(tick int) time.Time { return d.start.Add(time.Duration(tick) * tickLength) }

func (d *diary) day(tick int) string { return d.at(tick).In(d.zone).Format(time.DateOnly) }

// tickOf is the SQL for the tick at which a time falls.
func (d *diary) tickOf(column string) string {
	return fmt.Sprintf("(date_part('epoch', %s) - %d) / %d", column, d.start.Unix(), int(tickLength.Seconds()))
}

func (l look) open() bool { return l.exists && !l.archived && l.column < done }

func (l look) inProgress() bool { return l.open() && l.column > backlog }

func (d *diary) blocked(tick, card int) bool {
	l := d.looks[tick][card]
	return l.open() && (l.reason != "" || l.blocker != 0 && d.looks[tick][slices.Index(d.ids, l.blocker)].open())
}

// A run is some ticks in a row, up to but without end, in which a card had one value.
type run struct {
	value      string
	begin, end int
}

func (r run) String() string {
	if r.end == diaryTicks {
		return fmt.Sprint(r.begin, " -")
	}
	return fmt.Sprint(r.begin, " ", r.end)
}

// runs leaves out the ticks whose value is empty.
func runs(value func(tick int) string) (found []run) {
	for tick := range diaryTicks {
		if last := len(found) - 1; last >= 0 && found[last].end == tick && found[last].value == value(tick) {
			found[last].end++
		} else if value(tick) != "" {
			found = append(found, run{value(tick), tick, tick + 1})
		}
	}
	return found
}

const never = -1

// cycle gives the ticks at which the card started and finished.
func (d *diary) cycle(card int) (started, finished int) {
	reached := map[int]int{}
	for tick, looks := range d.looks {
		if l := looks[card]; l.exists && l.column != dropped {
			for later := l.column + 1; later <= done; later++ {
				delete(reached, later)
			}
			if _, before := reached[l.column]; !before {
				reached[l.column] = tick
			}
		}
	}
	started, finished = never, never
	for column := test; column >= build; column-- {
		if tick, ok := reached[column]; ok {
			started = tick
		}
	}
	if d.looks[diaryTicks-1][card].column == done {
		finished = reached[done]
	}
	return started, finished
}

// agrees also fails if the history gave nothing to compare.
func (d *diary) agrees(view, values, rest string, want []string) {
	d.t.Helper()
	testkit.Equal(d.t, "some rows of "+view, len(want) > 0, true)
	d.expect(view, values, rest, want...)
}
