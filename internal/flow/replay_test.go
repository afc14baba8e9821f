package flow_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

func (b *pastBoard) replay(at time.Time, query string) flow.Replay {
	b.t.Helper()
	return testkit.Call[flow.Replay](b.owner, fmt.Sprintf("GET /boards/%d/replay?at=%s&%s", b.ID, at.UTC().Format(time.RFC3339Nano), query), nil)
}

// shown has a line for each column that has cards. A ? marks a card that may have been elsewhere.
func shown(replay flow.Replay) (lines []string) {
	for _, column := range replay.Columns {
		titles := api.Map(column.Cards, func(c flow.ReplayCard) string { return orDash(c.Title) + map[bool]string{true: "?"}[c.Uncertain] })
		if column.Count != 0 || len(titles) > 0 {
			lines = append(lines, fmt.Sprintf("%s %d: %s", column.Name, column.Count, strings.Join(titles, " | ")))
		}
	}
	return lines
}

func TestReplaySaysWhatItCannotKnow(t *testing.T) {
	b := startBoard(t).endingToday()
	on := func(day int) flow.Replay { return b.replay(b.dayZero.AddDate(0, 0, day), "") }
	b.card("Backlog -9, ?Done -3")
	b.app.SQL.Exec("UPDATE memberships SET entry_unknown = history_missing")
	b.owner.Edit(b.card("Doing -8"), JSON{"title": "Renamed", "version": 1})
	b.owner.Move(b.card("Review -7"), JSON{"column_id": b.owner.NewBoard("Other").Todo})

	testkit.Equal(t, "before the first card", shown(on(-10)), nil)
	testkit.Equal(t, "in the gap", shown(on(-5)), []string{"Backlog 1: Backlog -9, ?Done -3?", "Doing 1: Doing -8", "Review 1: -"})
	testkit.Equal(t, "tomorrow stands for now", shown(on(1)), []string{"Doing 1: Renamed", "Done 1: Backlog -9, ?Done -3"})
	testkit.Equal(t, "entries known", []bool{on(-2).Columns[1].Cards[0].EnteredAt != nil, on(-2).Columns[3].Cards[0].EnteredAt != nil}, []bool{true, false})
}

func TestReplayShowsAColumnUntilItWasArchived(t *testing.T) {
	b := startBoard(t).endingToday()
	b.card("Backlog -9, Review -5")
	b.card("Review -8, Done -2")
	then := b.dayZero.AddDate(0, 0, -4)
	b.do("POST /columns/%d/archive", b.columns["Review"], nil)
	testkit.Equal(t, "then", shown(b.replay(then, "")), []string{"Review 2: Backlog -9, Review -5 | Review -8, Done -2"})
	testkit.Equal(t, "now", shown(b.replay(time.Now().Add(time.Hour), "")), []string{"Done 1: Review -8, Done -2"})

	// As it is between the deletion and the job that removes its cards.
	b.app.SQL.Exec("UPDATE columns SET deleted_at = now() WHERE id = $1", b.columns["Review"])
	testkit.Equal(t, "once it is deleted", shown(b.replay(then, "")), []string{"Review 1: Review -8, Done -2"})
	testkit.Equal(t, "its card's earlier visit", shown(b.replay(b.dayZero.AddDate(0, 0, -9), "")), nil)
	b.agreesWithViews(-1, 0)
	b.agreesWithViews(-9, 0)
}

func TestReplayTakesFilters(t *testing.T) {
	b := startBoard(t).endingToday()
	bug := b.owner.NewLabel(b.Board, "Bug")
	var bugs []int64
	for _, history := range []string{"Doing -9", "Doing -8, Done -1", "Doing -7", "Doing -6", "Doing -3"} {
		b.card(history)
		bugs = append(bugs, b.card(history))
		b.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", bugs[len(bugs)-1], bug), nil).OK()
	}
	b.do("POST /cards/%d/archive", bugs[2], nil)
	b.owner.Move(bugs[3], JSON{"column_id": b.owner.NewBoard("Other").Todo})

	then, label := b.dayZero.AddDate(0, 0, -5), fmt.Sprint("label=", bug)
	testkit.Equal(t, "with the label", shown(b.replay(then, label)), []string{"Doing 4: - | Doing -7 | Doing -8, Done -1 | Doing -9"})
	testkit.Equal(t, "its last page", shown(b.replay(then, label+"&limit=1&offset=3")), []string{"Doing 4: Doing -9"})
	testkit.Equal(t, "with no match", shown(b.replay(then, "q=nothing")), nil)
	b.owner.Do(fmt.Sprintf("GET /boards/%d/replay?label=%d", b.ID, bug+1), nil).Refused(http.StatusUnprocessableEntity, "invalid")
}

func TestReplayPagesAndHasARange(t *testing.T) {
	b := startBoard(t).endingToday()
	for _, history := range []string{"Doing -9", "Doing -8, Done -1", "Doing -7", "Doing -6, Done -2", "Doing -3"} {
		b.card(history)
	}
	then := b.dayZero.AddDate(0, 0, -5)
	testkit.Equal(t, "first page", shown(b.replay(then, "limit=2")), []string{"Doing 4: Doing -6, Done -2 | Doing -7"})
	testkit.Equal(t, "second page", shown(b.replay(then, "limit=2&offset=2")), []string{"Doing 4: Doing -8, Done -1 | Doing -9"})

	route := fmt.Sprintf("GET /boards/%d/replay?", b.ID)
	latest := testkit.Call[flow.Replay](b.owner, route, nil)
	testkit.Equal(t, "from the first card", latest.FirstAt.Unix(), b.dayZero.AddDate(0, 0, -9).Unix())
	testkit.Equal(t, "up to now", latest.At.Equal(latest.LastAt) && latest.At.After(b.dayZero), true)
	twoDays := testkit.Call[flow.Replay](b.owner, route+"from="+b.date(-5)+"&to="+b.date(-4), nil)
	testkit.Equal(t, "two days", fmt.Sprint(twoDays.LastAt.Sub(twoDays.FirstAt), twoDays.Columns[1].Count), "48h0m0s 4")
	for _, query := range []string{"at=yesterday", "at=2025-03-01", "limit=0", "offset=-1", "from=2025-03-02&to=2025-03-01"} {
		b.owner.Do(route+query, nil).Refused(http.StatusUnprocessableEntity, "invalid")
	}
}
