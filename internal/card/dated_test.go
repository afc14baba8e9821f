package card_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestCalendarAndTimelineAgreeWithAPlainReading(t *testing.T) {
	const from, to = "2027-03-04", "2027-03-07"
	app, owner, board := testkit.StartWithBoard(t)
	app.SQL.Exec(`SELECT create_card($1, ($2::bigint[])[n % 3 + 1], (ARRAY['fox', 'hen'])[n % 2 + 1]) FROM generate_series(1, 150) n`,
		owner.ID, []int64{board.Todo, board.Doing, board.Done})
	// Some have one date or none, and some start after they are due.
	app.SQL.Exec(`UPDATE cards SET due_date = CASE WHEN id % 7 > 0 THEN date '2027-03-01' + (id % 11)::integer END,
		start_date = CASE WHEN id % 5 > 1 THEN date '2027-02-27' + (id % 13)::integer END`)
	// Some parents have dates, and some have none.
	app.SQL.Exec("UPDATE cards SET start_date = NULL, due_date = NULL WHERE id BETWEEN 40 AND 60")
	for id := int64(36); id < 56; id++ {
		owner.Edit(id+50, JSON{"parent_id": id})
	}
	for _, gone := range owner.Cards(board.Todo, "")[:8] {
		owner.Do(fmt.Sprintf("POST /cards/%d/archive", gone.ID), nil).OK()
	}
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", board.Done), nil).OK()

	span := func(c api.Card) (first, last string) {
		start, due := *cmp.Or(c.StartDate, c.DueDate, new("")), *cmp.Or(c.DueDate, c.StartDate, new(""))
		return min(start, due), max(start, due)
	}
	for _, filter := range []string{"", "q=fox"} {
		all := slices.Concat(owner.Cards(board.Todo, filter), owner.Cards(board.Doing, filter))
		slices.SortFunc(all, func(a, b api.Card) int { return cmp.Compare(a.ID, b.ID) })
		calendar := func(first, last, cursor string) []card.CalendarDay {
			route := fmt.Sprintf("GET /boards/%d/calendar?limit=2&from=%s&to=%s&cursor=%s&%s", board.ID, first, last, cursor, filter)
			return testkit.Call[card.Calendar](owner, route, nil).Days
		}

		days := calendar(from, to, "")
		testkit.Equal(t, "the days", api.Map(days, func(d card.CalendarDay) string { return d.Date }), []string{from, "2027-03-05", "2027-03-06", to})
		for _, day := range days {
			want := testkit.IDsOf(slices.DeleteFunc(slices.Clone(all), func(c api.Card) bool { return c.DueDate == nil || *c.DueDate != day.Date }))
			paged := testkit.IDsOf(day.Cards)
			testkit.Equal(t, "the first page, and those further on", [][]int64{paged, day.FurtherIDs}, [][]int64{want[:2], want[2:]})
			for day.NextCursor != nil {
				day = calendar(day.Date, day.Date, *day.NextCursor)[0]
				paged = append(paged, testkit.IDsOf(day.Cards)...)
			}
			testkit.Equal(t, day.Date+" paged", paged, want)
		}

		parents := slices.DeleteFunc(slices.Clone(all), func(c api.Card) bool { return c.ChildCount == 0 || cmp.Or(c.StartDate, c.DueDate) != nil })
		if len(parents) <= 4 {
			t.Fatalf("%d parents with no dates fill no page", len(parents))
		}
		want := slices.DeleteFunc(all, func(c api.Card) bool { first, last := span(c); return last < from || first > to })
		slices.SortStableFunc(want, func(a, b api.Card) int {
			aFirst, _ := span(a)
			bFirst, _ := span(b)
			return strings.Compare(aFirst, bFirst)
		})
		var paged []api.Card
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[card.CardPage](owner, fmt.Sprintf("GET /boards/%d/timeline?limit=4&from=%s&to=%s&cursor=%s&%s", board.ID, from, to, *cursor, filter), nil)
			paged, cursor = append(paged, page.Cards...), page.NextCursor
		}
		testkit.Equal(t, "the timeline", testkit.IDsOf(paged), testkit.IDsOf(append(want, parents...)))
	}

	path := fmt.Sprintf("GET /boards/%d/", board.ID)
	cursor := *testkit.Call[card.Calendar](owner, path+"calendar?limit=1&from=2027-03-04&to=2027-03-04", nil).Days[0].NextCursor
	for route, code := range map[string]string{
		"calendar?from=2027-03-01&to=2027-04-12":                  "invalid",
		"calendar?from=0000-01-01&to=9999-12-31":                  "invalid",
		"timeline?from=2027-03-02&to=2027-03-01":                  "invalid",
		"timeline?from=2027-02-30&to=2027-03-01":                  "invalid",
		"timeline?from=2027-03-01":                                "invalid",
		"timeline?from=2027-03-01&to=2027-03-01&cursor=e30":       "bad_cursor",
		"calendar?from=2027-03-05&to=2027-03-05&cursor=" + cursor: "bad_cursor",
	} {
		owner.Do(path+route, nil).Refused(http.StatusUnprocessableEntity, code)
	}
	owner.Do(path+"timeline?from=0000-01-01&to=9999-12-31", nil).OK()
}

func TestACrowdedDayIsReadNoFurtherThanItsPage(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	app.SQL.NewCards(owner.ID, board.Todo, 1500, "'Card'")
	app.SQL.Exec("UPDATE cards SET due_date = '2027-03-12' WHERE id % 2 = 0; ANALYZE")
	for _, query := range []string{
		"SELECT * FROM calendar_card_ids(%d, %d, '{}', '2027-03-01', '2027-03-31', 0, 20)",
		"SELECT timeline_card_ids(%d, %d, '{}', '2027-03-01', '2027-03-31', NULL, 0, 20)",
		"SELECT timeline_card_ids(%d, %d, '{}', '2020-03-01', '2020-03-31', NULL, 0, 20)",
	} {
		if read := app.SQL.RowsRead(fmt.Sprintf(query, board.ID, owner.ID), "cards", "memberships"); read > 200 {
			t.Errorf("%s read %d rows", query, read)
		}
	}
}
