package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// settleDateOrder finds the one order of day, month and year that suits the whole file.
func (l *Layout) settleDateOrder(t *table, chosen string) error {
	possible := []string{"dmy", "mdy", "ymd"}
	if chosen = cmp.Or(chosen, l.tool.dateOrder); chosen != "" {
		possible = []string{chosen}
	}
	defer func() { l.dateOrders = possible }()
	type example struct {
		date  date
		place string
	}
	var settler string
	var unsettled []example
	err := l.eachAmbiguousDate(t, func(d date, cell string, line int) error {
		place := func() string { return fmt.Sprintf("“%s” on line %d", cell, line) }
		left := slices.DeleteFunc(slices.Clone(possible), func(order string) bool { return !slices.Contains(d.orders, order) })
		switch {
		case len(left) == 0 && chosen != "":
			l.DateOrder = chosen
			return draft.Unreadable("%s is not a date in the order %s. Choose another date order.", place(), spell(chosen))
		case len(left) == 0:
			l.DateOrder = "ambiguous"
			return draft.Unreadable("%s and %s put the day and the month in different orders. Write all dates one way, such as 2026-03-12.", settler, place())
		case len(left) < len(possible):
			possible, settler = left, place()
		}
		// One example for each pair of orders that it tells apart.
		for _, pair := range [][]string{{"dmy", "mdy"}, {"dmy", "ymd"}, {"mdy", "ymd"}} {
			if d.differs(pair) && !slices.ContainsFunc(unsettled, func(e example) bool { return e.date.differs(pair) }) {
				unsettled = append(unsettled, example{d, place()})
			}
		}
		l.DateOrder = possible[0]
		return nil
	})
	if i := slices.IndexFunc(unsettled, func(e example) bool { return e.date.differs(possible) }); err == nil && i >= 0 {
		l.DateOrder = "ambiguous"
		readings := make([]string, len(possible))
		for j, order := range possible {
			readings[j] = fmt.Sprintf("%s (%s)", unsettled[i].date.day(order).Format("2 January 2006"), order)
		}
		return draft.Unreadable("%s could be %s, and no other date in the file settles it. Choose the date order.", unsettled[i].place, strings.Join(readings, " or "))
	}
	return err
}

func (d date) differs(orders []string) bool {
	return slices.ContainsFunc(orders, func(order string) bool { return !d.day(order).Equal(d.day(orders[0])) })
}

func spell(order string) string {
	return strings.TrimSuffix(strings.NewReplacer("d", "day, ", "m", "month, ", "y", "year, ").Replace(order), ", ")
}

// eachAmbiguousDate also visits fields that are not imported as dates, since they can settle the order too.
func (l *Layout) eachAmbiguousDate(t *table, visit func(d date, cell string, line int) error) error {
	if !slices.ContainsFunc(l.Fields, func(f Field) bool { return f.Role.holdsDates() || f.Role == Comment }) {
		return nil
	}
	return t.eachRow(func(r row) error {
		for i, field := range l.Fields[:min(len(l.Fields), len(r.cells))] {
			cell := r.cell(i)
			switch {
			case field.Role == Comment && l.tool == jira:
				cell, _, _ = strings.Cut(cell, ";")
			case field.Role == Due:
				cell, _, _ = strings.Cut(cell, " → ")
			case !field.Role.holdsDates() && (field.Role != Ignore || l.tool != jira || field.dates == 0):
				continue
			}
			if len(cell) > 4 && cell[4] == '-' && cell[2] != '-' && cell[1] != '-' { // the year is first
				continue
			}
			if d, ok := parseDate(cell); ok && d.open {
				if err := visit(d, cell, r.line); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
