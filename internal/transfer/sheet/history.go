package sheet

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

const noFinishDate = "Finished cards with no finish date are left out of cycle times, throughput and forecasts."

// A step is a card's entry to a column.
type step struct {
	column  int
	at      moment
	missing bool // the file lacks what came just before
	unknown bool // the real time is unknown, and no later than at
}

// followStatuses gives each card the history that its dates support, and marks the gaps.
func (c *converter) followStatuses() {
	c.countCards()
	waiting, found := c.entryStatus(), map[[2]string]int{}
	statusOfKind := func(kind, name string) int {
		if _, known := found[[2]string{kind, name}]; !known && len(c.statuses.all) <= draft.MaxColumns {
			found[[2]string{kind, name}] = c.statusOfKind(kind, name)
		}
		return found[[2]string{kind, name}]
	}
	paths := make([][]step, len(c.records))
	for i := range c.records {
		paths[i] = c.statusSteps(&c.records[i], waiting, statusOfKind)
	}
	places := c.addColumns()
	for i, steps := range paths {
		for j := range steps {
			steps[j].column = places[steps[j].column]
		}
		c.walk(i, steps)
		paths[i] = nil
	}
}

// statusSteps names statuses in place of columns. Where the file does not say in which a card was created,
// that is known only if the board has just one for waiting work.
func (c *converter) statusSteps(r *record, waiting int, statusOfKind func(kind, name string) int) (steps []step) {
	stated, last := r.status, r.status
	if marked := c.markedKind(r); marked != "" {
		last = statusOfKind(marked, r.reason)
		c.warn(r.line, "Cards that the file marks as started, finished or dropped were moved to a column of that kind.")
	}
	statedKind, kind := c.statuses.all[stated].kind, c.statuses.all[last].kind
	if c.statuses.all[last].name == noStatus {
		c.warn(r.line, "Cards with no status are in the column “No status”.")
	}
	if kind == "todo" && !r.started.IsZero() || (kind == "todo" || kind == "doing") && !r.finished.IsZero() {
		c.warn(r.line, "Start and finish dates were left out where the card's status says that it has not come that far.")
	}

	switch {
	case r.createdIn != nil:
		waiting = *r.createdIn
	case statedKind == "todo":
		waiting = stated
	case c.namesFirstColumns:
		waiting = -1
	}
	if !r.created.IsZero() && waiting >= 0 {
		steps = append(steps, step{column: waiting, at: r.created})
	}
	started := !r.started.IsZero() && kind != "todo"
	if started {
		// If the finish is only guessed, a known start would produce a false cycle time.
		start := step{at: r.started, missing: kind == "done" && r.finished.IsZero()}
		if start.column = *cmp.Or(r.startedIn, &stated); r.startedIn == nil && statedKind != "doing" {
			start.column = statusOfKind("doing", "")
		}
		if len(steps) == 0 || steps[0].column != start.column {
			steps = append(steps, start)
		}
	}
	if len(steps) > 0 && steps[len(steps)-1].column == last {
		return steps
	}
	final := c.lastStep(r, last, started, steps)
	if stated != last && statedKind != "done" && !slices.ContainsFunc(steps, func(s step) bool { return s.column == stated }) {
		steps = append(steps, step{column: stated, at: final.at, missing: true}) // so that history still tells where it was
	}
	return append(steps, final)
}

// lastStep dates a card's entry to the column that it is in.
func (c *converter) lastStep(r *record, column int, started bool, before []step) step {
	kind := c.statuses.all[column].kind
	if kind == "done" && !started {
		c.warn(r.line, "The file does not say when these finished cards were started, so they have no cycle time.")
	}
	if (kind == "done" || kind == "dropped") && !r.finished.IsZero() {
		return step{column: column, at: r.finished, missing: !started}
	}
	if kind == "done" {
		c.warn(r.line, noFinishDate)
	}
	at := cmp.Or(r.updated, r.archived, moment{Time: c.choices.Now})
	if kind == "todo" && r.createdIn == nil {
		at = cmp.Or(r.created, at)
	}
	if len(before) > 0 && at.Before(before[len(before)-1].at.Time) {
		at = before[len(before)-1].at
	}
	return step{column: column, at: at, missing: kind != "todo" || len(before) > 0, unknown: kind != "todo"}
}

// followStages makes a column of each stage: the first is to do, and the last is done.
func (c *converter) followStages() {
	stages := slices.DeleteFunc(slices.Clone(c.Fields), func(f Field) bool { return f.Role != Stage })
	names := make([]string, len(stages))
	for i, stage := range stages {
		names[i] = stageName(stage.Header)
		kind := "doing"
		if i == 0 {
			kind = "todo"
		} else if i == len(stages)-1 {
			kind = "done"
		}
		c.board.Columns = append(c.board.Columns, draft.Column{Name: stage.Header, Kind: c.choices.KindOf(stage.Header, kind)})
	}
	c.warnOfFinish(stages)
	for i, r := range c.records {
		steps := c.stageSteps(r, names)
		if len(steps) == 0 {
			c.warn(r.line, "Cards with no stage date are in the first column, as of today.")
			steps = []step{{at: moment{Time: c.choices.Now}}}
		} else if steps[0].column == 0 && r.created.IsZero() {
			c.records[i].created = steps[0].at
		} else if first := steps[0].column; first > 0 && c.board.Columns[first].Kind == "done" {
			c.warn(r.line, "The file does not say when these finished cards were started, so they have no cycle time.")
			steps[0].missing = true
		}
		c.walk(i, steps)
		c.records[i].stages = nil
	}
}

// stageSteps leaves out the stages that were skipped.
func (c *converter) stageSteps(r record, names []string) (steps []step) {
	gaps := map[string]bool{}
	for _, name := range r.gaps {
		gaps[stageName(name)] = true
	}
	for column, at := range r.stages {
		if !at.IsZero() {
			steps = append(steps, step{column: column, at: at, missing: gaps[names[column]]})
		}
	}
	if last := len(steps) - 1; r.undated && last >= 0 {
		c.warn(r.line, noFinishDate)
		steps[last].missing, steps[last].unknown = true, true
	}
	return steps
}

func stageName(name string) string { return matchKey(strings.Join(strings.Fields(name), " ")) }

// walk turns steps into visits. Where dates run backwards, none of them can be trusted,
// so the card keeps only its last step, and counts towards no cycle time.
func (c *converter) walk(index int, steps []step) {
	card, r := &c.board.Cards[index], &c.records[index]
	previous := r.created
	for i := range steps {
		if at := &steps[i].at; at.Before(previous.Time) && !c.isSameDay(*at, previous) {
			c.warn(r.line, "Dates run backwards, so these cards keep their column and its date, but no earlier history.")
			steps = steps[len(steps)-1:]
			steps[0].missing = true
			break
		} else if at.Before(previous.Time) {
			*at = previous
		}
		previous = steps[i].at
	}

	card.Visits = make([]draft.Visit, len(steps))
	for i, s := range steps {
		card.Visits[i] = draft.Visit{Column: s.column, EnteredAt: s.at.Time, HistoryMissing: s.missing, EntryUnknown: s.unknown}
		if i > 0 {
			card.Visits[i-1].LeftAt = &card.Visits[i].EnteredAt
		}
	}
	if !card.Visits[0].HistoryMissing {
		card.Visits[0].By = r.creator
	}
	card.CreatedAt = r.created.Time
	if first := steps[0].at.Time; r.created.IsZero() || r.created.After(first) {
		card.CreatedAt, card.CreatedAtEstimated = first, true
	}
	if last := card.LastVisit(); !r.archived.IsZero() {
		last.LeftAt = new(slices.MaxFunc([]time.Time{r.archived.Time, last.EnteredAt}, time.Time.Compare))
	}
	for i := range card.Comments {
		if card.Comments[i].CreatedAt.IsZero() {
			card.Comments[i].CreatedAt, card.Comments[i].StatedAt = card.CreatedAt, draft.Undated
			c.warn(r.line, "Comments with no date of their own are dated like their card.")
		}
	}
}

// isSameDay is true where a date with no time of day only seems to come before another moment.
func (c *converter) isSameDay(day, other moment) bool {
	return day.wholeDay && day.Format(time.DateOnly) == other.In(c.choices.Zone).Format(time.DateOnly)
}
