package flow_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/testkit"
)

func overview(c *testkit.Client, query string) flow.Overview {
	c.T.Helper()
	return testkit.Call[flow.Overview](c, "GET /overview?"+query, nil)
}

func TestOverviewCoversOnlyTheCallersChosenBoards(t *testing.T) {
	shared := startBoard(t).endingToday().finishDaily(1, 1, 1, 1, 1, 1, 1)
	owner := shared.owner
	private, archived := newBoard(t, shared.app, owner, usualColumns).endingToday().finishDaily(2, 0, 0), owner.NewBoard("Archived")
	shared.do("POST /boards/%d/archive", archived.ID, nil)
	viewer := owner.Add(shared.Board, shared.app.User("Viewer"), "viewer")
	team := testkit.Call[struct{ ID int64 }](owner, "POST /teams", JSON{"name": "Core"}).ID
	owner.Do(fmt.Sprintf("PUT /boards/%d/teams/%d", private.ID, team), JSON{"role": "viewer"}).OK()
	old, older, held := shared.card("Doing -2"), shared.card("Doing -5"), private.card("Backlog -1")
	owner.Edit(held, JSON{"blocked": true, "blocked_reason": "Legal"})

	boards := func(c *testkit.Client, query string) []int64 {
		return api.Map(overview(c, query).Boards, func(b flow.OverviewBoard) int64 { return b.BoardID })
	}
	testkit.Equal(t, "the owner's", boards(owner, ""), []int64{shared.ID, private.ID})
	testkit.Equal(t, "the team's", boards(owner, fmt.Sprint("team=", team)), []int64{private.ID})
	testkit.Equal(t, "the viewer's, to the owner", boards(owner, fmt.Sprint("assignee=", viewer.ID)), []int64{shared.ID})
	testkit.Equal(t, "the owner's, to the viewer", boards(viewer, fmt.Sprint("assignee=", owner.ID)), []int64{shared.ID})
	testkit.Equal(t, "others', to the viewer", overview(viewer, fmt.Sprintf("team=%d&board=%d&assignee=%d", team, private.ID, owner.ID)), flow.Overview{})

	all := overview(owner, "")
	testkit.Equal(t, "throughput", fmt.Sprint(all.Days[0], all.Throughput), fmt.Sprint(shared.date(-6), []int{1, 1, 1, 1, 3, 1, 1}))
	testkit.Equal(t, "aging", api.Map(all.Aging, func(c flow.OverviewAging) string { return fmt.Sprint(c.CardID, " ", c.Column, " ", c.AgeDays) }),
		[]string{fmt.Sprint(older, " Doing 6"), fmt.Sprint(old, " Doing 3")})
	testkit.Equal(t, "blocked", api.Map(all.Blocked, func(c flow.OverviewHeld) string { return c.Title + ": " + *c.Reason }), []string{"Backlog -1: Legal"})
	testkit.Equal(t, "blocked, to the viewer", overview(viewer, "").Blocked, nil)
}

func TestOverviewCoversManyBoards(t *testing.T) {
	b := startBoard(t)
	b.app.SQL.Exec("SELECT create_board($1, 'A') FROM generate_series(1, 60)", b.owner.ID)
	b.card("Doing 1")
	got := overview(b.owner, "")
	testkit.Equal(t, "boards, more, and the last one's cards", fmt.Sprint(len(got.Boards), got.MoreBoards, got.Boards[60].InProgress), "61 0 1")
}

func TestOverviewKeepsToALimitedTokensBoards(t *testing.T) {
	b := startBoard(t)
	other, epic := newBoard(t, b.app, b.owner, usualColumns), b.card("Doing 1")
	b.owner.Edit(other.card("Doing 1"), JSON{"parent_id": epic, "blocked": true})
	limited := *b.owner
	limited.Token = testkit.Call[account.CreatedToken](b.owner, "POST /tokens", JSON{"name": "Script", "scope": "read", "board_ids": []int64{b.ID}}).Secret

	got := overview(&limited, "")
	testkit.Equal(t, "boards, blocked cards and hidden children", fmt.Sprint(len(got.Boards), len(got.Blocked), got.Epics[0].HiddenCards), "1 0 1")
	testkit.Equal(t, "another board by its id", overview(&limited, fmt.Sprint("board=", other.ID)).Boards, nil)
}

func TestAnEpicsBurnUpAndForecastLeaveOutHiddenBoards(t *testing.T) {
	b := startBoard(t).endingToday().finishDaily(1, 1, 1, 1, 1, 1, 1)
	other := newBoard(t, b.app, b.owner, usualColumns).endingToday().finishDaily(1, 1, 1, 1, 1, 1, 1)
	viewer := b.owner.Add(b.Board, b.app.User("Viewer"), "viewer")
	epic, story, finished := b.card("Doing -6"), b.card("Backlog -3"), b.card("Done -6")
	b.owner.Edit(story, JSON{"parent_id": epic})
	b.owner.Edit(b.card("Dropped -3"), JSON{"parent_id": epic})
	b.owner.Edit(b.card("Backlog -2"), JSON{"parent_id": finished})
	for _, task := range []int64{other.card("Doing -2, Done -1"), other.card("Backlog -1"), other.card("Backlog 0"), other.card("Backlog 0")} {
		b.owner.Edit(task, JSON{"parent_id": story})
	}
	b.app.SQL.Exec("UPDATE memberships SET entry_unknown = true WHERE card_id = $1", finished) // so that it leaves the pace even

	for c, want := range map[*testkit.Client]string{b.owner: "[0 1 2 3 5] [0 0 0 1 1] 4 0", viewer: "[0 1 1 1 1] [0 0 0 0 0] 1 3"} {
		got := testkit.Call[flow.CardBurnUp](c, fmt.Sprintf("GET /cards/%d/burn-up?from=%s", epic, b.date(-4)), nil)
		testkit.Equal(t, "burn-up", fmt.Sprint(got.Scope, got.Done, got.Remaining, got.HiddenCards), want)
		forecast := testkit.Call[flow.CardForecast](c, fmt.Sprintf("GET /cards/%d/forecast", epic), nil)
		testkit.Equal(t, "its dates", dates(got.Odds), dates(forecast.Odds))
		testkit.Equal(t, "odds", len(got.Odds), 3)
		testkit.Equal(t, "epics", api.Map(overview(c, "").Epics, func(e flow.OverviewEpic) []any { return []any{e.CardID, e.CardForecast} }), [][]any{{epic, forecast}})
	}

	// At a card a day, the three that are open take three days.
	testkit.Equal(t, "the board's", dates(b.flow("").BurnUp.Odds), []string{b.date(3), b.date(3), b.date(3)})
	testkit.Equal(t, "with a filter that has no pace", b.flow(fmt.Sprint("parent=", epic)).BurnUp.Odds, nil)
}
