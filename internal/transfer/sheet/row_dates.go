package sheet

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// A moment is zero if the file lacks it.
type moment struct {
	time.Time

	wholeDay bool
}

func (c *converter) takeDate(in *parsedRow, field *Field, cell string) bool {
	record := &in.record
	if yes, isFlag := parseFlag(cell); isPlaceholder(cell) || field.Role == Archived && isFlag {
		if yes {
			record.archived = moment{Time: c.choices.Now}
		}
		return true
	}
	if from, to, isRange := strings.Cut(cell, " → "); isRange && field.Role == Due {
		first, begins := parseDate(from)
		last, ends := parseDate(to)
		if begins && ends {
			return c.setDay(in, &in.card.StartDate, first) && c.setDay(in, &in.card.DueDate, last)
		} else if at := clockInDate.FindStringIndex(to); begins && at != nil && at[0] == 0 { // it ends on the same day
			return c.setDay(in, &in.card.DueDate, first)
		}
	}
	d, ok := parseDate(cell)
	if !ok {
		c.warn(record.line, "Values under “"+draft.Shorten(field.Header, 40)+"” that are not dates are kept as text in the description. Write them like 2026-03-12.")
		return false
	}
	at := c.momentOf(d)
	switch field.Role {
	case Start:
		return c.setDay(in, &in.card.StartDate, d)
	case Due:
		return c.setDay(in, &in.card.DueDate, d)
	case Stage:
		record.stages = append(record.stages, make([]moment, in.stage-len(record.stages))...) // any before it were skipped
		record.stages[in.stage-1] = at
	case Created:
		return setOnce(&record.created, at)
	case Started:
		return setOnce(&record.started, at)
	case Updated:
		return setOnce(&record.updated, at)
	case Archived: // a date says more than another field's yes
		record.archived = at
	default: // Linear has one field for completed, and one for canceled
		if at.After(record.finished.Time) {
			record.finished, record.canceled = at, strings.HasPrefix(plain(field.Header), "cancel")
		}
	}
	return true
}

func (c *converter) noteChange(card *draft.Card, cell string) {
	if d, ok := parseDate(cell); ok && c.momentOf(d).After(card.ChangedAt) {
		card.ChangedAt = c.momentOf(d).Time
	}
}

func (c *converter) setDay(in *parsedRow, place **string, d date) bool {
	day := c.dayOf(d, c.zones.named(in.zone)).Format(time.DateOnly)
	*place = cmp.Or(*place, &day)
	return **place == day
}

// dayOf gives the day on which an instant falls in the chosen zone. But tools also write a whole day
// as its midnight, in the zone that they write it in, or in the row's own.
func (c *converter) dayOf(d date, own *time.Location) time.Time {
	if d.zone == nil || d.clock == nil || *d.clock == 0 && !c.tool.instants {
		return d.day(c.orderOf(d))
	}
	at := c.momentOf(d).Time
	if own != nil && at.In(own).Format(time.TimeOnly) == "00:00:00" {
		return at.In(own)
	}
	return at.In(c.choices.Zone)
}

func (c *converter) orderOf(d date) string {
	if order := cmp.Or(c.DateOrder, c.tool.dateOrder); d.open && slices.Contains(d.orders, order) {
		return order
	}
	return d.orders[0]
}

func (c *converter) momentOf(d date) moment {
	return moment{d.instant(c.orderOf(d), c.choices.Zone), d.clock == nil}
}

// zones keeps the time zones that rows have named. An unknown one is nil.
type zones map[string]*time.Location

func (z zones) named(name string) *time.Location {
	const most = 1000
	if _, known := z[name]; !known && name != "" && name != "Local" && len(z) < most {
		z[strings.Clone(name)], _ = time.LoadLocation(name)
	}
	return z[name]
}
