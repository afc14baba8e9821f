package card_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func addChildren(c *testkit.Client, columnID, parentID int64, n int) (ids []int64) {
	c.T.Helper()
	for i := range n {
		body := JSON{"title": "child " + strconv.Itoa(i), "parent_id": parentID}
		ids = append(ids, testkit.Call[api.CardDetail](c, fmt.Sprintf("POST /columns/%d/cards", columnID), body).ID)
	}
	return ids
}

func children(c *testkit.Client, parentID int64) card.ChildPage {
	c.T.Helper()
	return testkit.Call[card.ChildPage](c, fmt.Sprintf("GET /cards/%d/children", parentID), nil)
}

func shares(c *testkit.Client, parentID int64) []float64 {
	c.T.Helper()
	return api.Map(children(c, parentID).Children, func(child card.Child) float64 { return child.Share })
}

func TestThreeChildrenSplit34And33And33(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	epic := owner.NewCard(board.Todo, "epic").ID
	ids := addChildren(owner, board.Todo, epic, 3)
	testkit.Equal(t, "shares", api.Map(ids, func(id int64) int16 { return *owner.Card(id).Share }), []int16{34, 33, 33})

	for i, want := range []int32{34, 67, 100} {
		owner.Move(ids[i], JSON{"column_id": board.Done})
		got := owner.Card(epic)
		testkit.Equal(t, "progress, done and total", []int32{got.Progress, got.ChildrenDone, got.ChildrenTotal}, []int32{want, int32(i + 1), 3})
		testkit.Equal(t, "version", got.Version, 1)
	}
}

func TestSettingAShareRebalancesTheRest(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	epic := owner.NewCard(board.Todo, "epic").ID
	ids := addChildren(owner, board.Todo, epic, 1)
	owner.Do(fmt.Sprintf("PATCH /cards/%d", ids[0]), JSON{"share": 50}).Refused(http.StatusUnprocessableEntity, "invalid")
	owner.Do(fmt.Sprintf("PATCH /cards/%d", epic), JSON{"share": 50}).Refused(http.StatusUnprocessableEntity, "invalid")
	ids = append(ids, addChildren(owner, board.Todo, epic, 2)...)

	for _, step := range []struct {
		child int
		share any
		want  []float64
	}{
		{0, 49, []float64{49, 26, 25}},
		{1, 40, []float64{49, 40, 11}}, // the untouched child gives way first
		{1, 90, []float64{10, 90, 0}},
		{2, 50, []float64{5, 45, 50}}, // then the others, in proportion
		{2, 100, []float64{0, 0, 100}},
		{2, 20, []float64{40, 40, 20}},
		{0, nil, []float64{40, 40, 20}},
		{1, nil, []float64{40, 40, 20}},
		{2, nil, []float64{34, 33, 33}},
		{2, 100, []float64{0, 0, 100}},
	} {
		app.SQL.Exec("UPDATE child_links SET share_set_at = share_set_at - interval '1 hour'")
		owner.Edit(ids[step.child], JSON{"share": step.share})
		testkit.Equal(t, fmt.Sprintf("after setting child %d to %v", step.child, step.share), shares(owner, epic), step.want)
	}
	addChildren(owner, board.Todo, epic, 1)
	testkit.Equal(t, "a newcomer finds room", shares(owner, epic), []float64{9, 8, 75, 8})
}

func TestSharesTypedInTurnEndUpAsTyped(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	random := rand.New(rand.NewPCG(1, 2))
	for _, rounds := range [][][]float64{
		{{50, 30, 20}, {60, 30, 10}, {60, 30, 10}, {0, 0, 100}, {60, 30, 10}, {10, 30, 60}},
		{{20, 20, 20, 20, 20}, {5, 10, 15, 30, 40}, {96, 1, 1, 1, 1}, {1, 2, 3, 4, 90}, {40, 0, 35, 0, 25}},
	} {
		epic := owner.NewCard(board.Todo, "epic").ID
		ids := addChildren(owner, board.Todo, epic, len(rounds[0]))
		for round, typed := range rounds {
			if round%2 == 1 {
				app.SQL.Exec("UPDATE child_links SET share_set_at = share_set_at - interval '1 hour'")
			}
			order := random.Perm(len(ids))
			for _, child := range order {
				owner.Edit(ids[child], JSON{"share": typed[child]})
			}
			testkit.Equal(t, fmt.Sprint("typed in the order ", order), shares(owner, epic), typed)
		}
	}
}

func TestPastTenChildrenUntouchedSharesWeighTheSame(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	epic := owner.NewCard(board.Todo, "epic").ID
	ids := addChildren(owner, board.Todo, epic, 11)
	testkit.Equal(t, "shares", shares(owner, epic), slices.Repeat([]float64{100.0 / 11}, 11))

	for _, id := range []int64{ids[0], ids[10]} {
		owner.Move(id, JSON{"column_id": board.Done})
		testkit.Equal(t, "progress", owner.Card(epic).Progress, 9)
		owner.Move(id, JSON{"column_id": board.Todo})
	}

	socket, _ := owner.Watch(board.ID)
	twelfth := addChildren(owner, board.Todo, epic, 1)[0]
	testkit.Equal(t, "cards that a twelfth changes", socket.Expect("changed").CardIDs, []int64{epic, twelfth})

	app.SQL.Exec("DELETE FROM cards WHERE id = ANY ($1)", ids[:2])
	testkit.Equal(t, "back at ten", shares(owner, epic), slices.Repeat([]float64{10}, 10))
}

func TestWhichChildrenCount(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	dropped := testkit.Call[api.Column](owner, fmt.Sprintf("POST /boards/%d/columns", board.ID), JSON{"name": "No", "kind": "dropped"}).ID
	epic := owner.NewCard(board.Doing, "epic").ID
	ids := addChildren(owner, board.Todo, epic, 4)
	archive := func(id int64) { owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK() }
	figures := func() []int32 {
		c := owner.Card(epic)
		return []int32{c.Progress, c.ChildrenDone, c.ChildrenTotal, c.ChildCount}
	}

	owner.Move(ids[0], JSON{"column_id": board.Done})
	archive(ids[0])
	testkit.Equal(t, "one archived finished", figures(), []int32{25, 1, 4, 4})
	archive(ids[1])
	testkit.Equal(t, "one archived unfinished", figures(), []int32{33, 1, 3, 4})
	owner.Move(ids[2], JSON{"column_id": dropped})
	testkit.Equal(t, "one dropped", figures(), []int32{50, 1, 2, 4})
	owner.Edit(ids[3], JSON{"share": 0})
	testkit.Equal(t, "an unfinished child of no weight", figures(), []int32{99, 1, 2, 4})

	owner.Move(ids[3], JSON{"column_id": dropped})
	owner.Do(fmt.Sprintf("DELETE /cards/%d", ids[0]), nil).OK()
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"progress": 40}).OK()
	testkit.Equal(t, "with none counted, its column's", figures(), []int32{40, 0, 0, 3})
}

func TestTheParentsBoardChoosesTheRule(t *testing.T) {
	_, owner, portfolio := testkit.StartWithBoard(t)
	team := owner.NewBoard("Team")
	epic := owner.NewCard(portfolio.Todo, "epic").ID
	ids := addChildren(owner, team.Todo, epic, 3)
	owner.Move(ids[0], JSON{"column_id": team.Done})
	progressBy := func(rule string) int32 {
		owner.Do(fmt.Sprintf("PATCH /boards/%d", portfolio.ID), JSON{"rollup": rule}).OK()
		return owner.Card(epic).Progress
	}

	testkit.Equal(t, "with no estimates", progressBy("estimate"), 33)
	owner.Edit(ids[0], JSON{"estimate": 7.5})
	for _, id := range addChildren(owner, team.Todo, ids[1], 2) {
		owner.Edit(id, JSON{"estimate": 1.25})
	}
	testkit.Equal(t, "by each rule", []int32{progressBy("count"), progressBy("shares"), progressBy("estimate")}, []int32{33, 34, 75})
	testkit.Equal(t, "sum of estimates", owner.Card(epic).EstimateTotal, 10)
}

func TestRollUpClimbsOnlyWhileSomethingChanges(t *testing.T) {
	app, owner, portfolio := testkit.StartWithBoard(t)
	team := owner.NewBoard("Team")
	top := owner.NewCard(portfolio.Todo, "top").ID
	middle := addChildren(owner, team.Todo, top, 1)[0]
	leaves := addChildren(owner, team.Todo, middle, 3)
	owner.Edit(leaves[0], JSON{"share": 0})
	upstairs, rev := owner.On(app.Sibling()).Watch(portfolio.ID)
	downstairs, _ := owner.Watch(team.ID)

	owner.Move(leaves[1], JSON{"column_id": team.Doing})
	testkit.Equal(t, "no progress", downstairs.Expect("changed").CardIDs, leaves[1:2])
	owner.Move(leaves[0], JSON{"column_id": team.Done})
	testkit.Equal(t, "progress of no weight", downstairs.Expect("changed").CardIDs, []int64{middle, leaves[0]})
	owner.Move(leaves[1], JSON{"column_id": team.Done})

	frame := upstairs.Expect("changed")
	testkit.Equal(t, "commits heard on the top board", frame.Rev, rev+1)
	testkit.Equal(t, "top card", []int64{frame.Cards[0].ID, int64(frame.Cards[0].Progress)}, []int64{top, 50})
}

func TestAColumnChangeWritesEachLinkOnce(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	parent := owner.NewCard(board.Todo, "top").ID
	for range 7 {
		parent = addChildren(owner, board.Todo, parent, 2)[0]
	}

	tx, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer tx.Rollback(t.Context()) //nolint:errcheck // only the count matters
	_, err = tx.Exec(t.Context(), "UPDATE columns SET kind = 'done' WHERE id = $1", board.Todo)
	testkit.Check(t, err)
	var writes int
	testkit.Check(t, tx.QueryRow(t.Context(), "SELECT n_tup_upd FROM pg_stat_xact_user_tables WHERE relname = 'child_links'").Scan(&writes))
	testkit.Equal(t, "writes to the 14 links", writes, 14)
}

func TestCyclesAndDeepTreesAreRefused(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	chain := func(levels int) []int64 {
		ids := []int64{owner.NewCard(board.Todo, "root").ID}
		for len(ids) < levels {
			ids = append(ids, addChildren(owner, board.Todo, ids[len(ids)-1], 1)...)
		}
		return ids
	}
	link := func(child, parent int64) testkit.Reply {
		return owner.Do(fmt.Sprintf("PATCH /cards/%d", child), JSON{"parent_id": parent})
	}
	eight, three := chain(8), chain(3)

	link(eight[0], eight[0]).Refused(http.StatusConflict, "cycle")
	link(eight[0], eight[7]).Refused(http.StatusConflict, "cycle")
	link(eight[2], eight[4]).Refused(http.StatusConflict, "cycle")
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "ninth", "parent_id": eight[7]}).Refused(http.StatusConflict, "too_deep")
	link(three[0], eight[5]).Refused(http.StatusConflict, "too_deep")
	link(three[0], eight[4]).OK()
}

func TestOfTwoLinksThatWouldMakeACycleOneIsRefused(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients, other := []*testkit.Client{owner, owner.On(app.Sibling())}, owner.NewBoard("Other")

	for range 10 {
		ids := []int64{owner.NewCard(board.Todo, "a").ID, owner.NewCard(other.Todo, "b").ID}
		statuses := testkit.Concurrently(2, func(i int) int {
			return clients[i].Do(fmt.Sprintf("PATCH /cards/%d", ids[i]), JSON{"parent_id": ids[1-i]}).Status
		})
		testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusConflict: 1})
	}
}

// psql is READ COMMITTED, where only the row locks stand between two links and a cycle.
func TestACycleIsRefusedOutsideSerializable(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	a, b := owner.NewCard(board.Todo, "a").ID, owner.NewCard(owner.NewBoard("Other").Todo, "b").ID
	const link = "UPDATE cards SET parent_id = $2 WHERE id = $1"
	first, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	_, err = first.Exec(t.Context(), link, a, b)
	testkit.Check(t, err)

	second := make(chan error)
	go func() {
		_, err := app.SQL.Pool.Exec(t.Context(), link, b, a)
		second <- err
	}()
	testkit.Eventually(t, "the second link waits", func() bool {
		return testkit.Value[bool](app.SQL, "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')")
	})
	testkit.Check(t, first.Commit(t.Context()))
	testkit.Equal(t, "refused as a cycle", strings.Contains(fmt.Sprintf("%v", <-second), "LW011"), true)
}

func TestOneEndOfALinkShowsNoTextOfTheOther(t *testing.T) {
	app, owner, portfolio := testkit.StartWithBoard(t)
	team := owner.NewBoard("Team")
	upstairs, downstairs := owner.Add(portfolio, app.User("Upstairs"), "editor"), owner.Add(team, app.User("Downstairs"), "editor")
	epic := owner.NewCard(portfolio.Todo, "epic").ID
	ids := addChildren(owner, team.Todo, epic, 3)
	owner.Edit(ids[0], JSON{"due_date": "2020-01-01"})

	for reader, hidden := range map[*testkit.Client]string{upstairs: "child ", downstairs: "epic"} {
		for _, id := range append(ids, epic) {
			for _, route := range []string{"GET /cards/%d", "GET /cards/%d/children", "GET /cards/%d/history", "GET /cards?ids=%d", "GET /boards/%d/view"} {
				if body := string(reader.Do(fmt.Sprintf(route, id), nil).Body); strings.Contains(body, hidden) {
					t.Errorf("%s gives %s: %s", fmt.Sprintf(route, id), reader.Name, body)
				}
			}
		}
	}
	testkit.Equal(t, "overdue descendants", children(upstairs, epic).OverdueDescendants, 1)

	own := downstairs.NewCard(team.Todo, "own").ID
	downstairs.Do(fmt.Sprintf("PATCH /cards/%d", own), JSON{"parent_id": epic}).Refused(http.StatusNotFound, "not_found")
	downstairs.Do(fmt.Sprintf("PATCH /cards/%d", ids[0]), JSON{"share": 90}).Refused(http.StatusForbidden, "forbidden")
	owner.Add(portfolio, downstairs, "viewer")
	downstairs.Do(fmt.Sprintf("PATCH /cards/%d", own), JSON{"parent_id": epic}).Refused(http.StatusForbidden, "forbidden")
	downstairs.Do(fmt.Sprintf("PATCH /cards/%d", ids[0]), JSON{"share": 90}).Refused(http.StatusForbidden, "forbidden")

	upstairs.Do(fmt.Sprintf("PATCH /cards/%d/children/%d", epic, own), JSON{"share": 80}).Refused(http.StatusNotFound, "not_found")
	upstairs.Do(fmt.Sprintf("PATCH /cards/%d/children/%d", epic, ids[0]), JSON{"share": 80}).OK()
	owner.Add(team, upstairs, "viewer").Edit(ids[1], JSON{"share": 15})
	testkit.Equal(t, "shares", shares(upstairs, epic), []float64{80, 15, 5})

	upstairs.Do(fmt.Sprintf("DELETE /cards/%d/children/%d", epic, ids[0]), nil).OK()
	downstairs.Edit(ids[1], JSON{"parent_id": nil})
	testkit.Equal(t, "shares after both ends unlinked one", shares(upstairs, epic), []float64{100})
}

func TestDeletingABoardMendsTheTreesThatCrossIt(t *testing.T) {
	_, owner, kept := testkit.StartWithBoard(t)
	doomed := owner.NewBoard("Doomed")
	top := owner.NewCard(kept.Todo, "top").ID
	addChildren(owner, kept.Done, top, 1)
	middle := addChildren(owner, doomed.Todo, addChildren(owner, doomed.Todo, top, 1)[0], 1)[0]
	orphan := addChildren(owner, kept.Todo, middle, 1)[0]

	owner.Do(fmt.Sprintf("POST /boards/%d/archive", doomed.ID), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /boards/%d", doomed.ID), nil).OK()

	testkit.Equal(t, "progress", owner.Card(top).Progress, 100)
	testkit.Equal(t, "parent and share", []any{owner.Card(orphan).ParentID, owner.Card(orphan).Share}, []any{(*int64)(nil), (*int16)(nil)})
}

func TestFilterAndLanesByParent(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	epic := owner.NewCard(board.Todo, "epic").ID
	ids := addChildren(owner, board.Todo, epic, 2)

	testkit.Equal(t, "children", testkit.IDsOf(owner.Cards(board.Todo, fmt.Sprintf("parent=%d", epic))), ids)
	testkit.Equal(t, "no parent", testkit.IDsOf(owner.Cards(board.Todo, "lane=parent:none")), []int64{epic})
	testkit.Equal(t, "either", len(owner.Cards(board.Todo, fmt.Sprintf("parent=none,%d", epic))), 3)
	testkit.Equal(t, "lanes", testkit.Call[card.CardSetWithLanes](owner, fmt.Sprintf("GET /boards/%d/cards?lanes=parent", board.ID), nil).LaneCounts,
		[]card.LaneCount{{Lane: "parent:none", ColumnID: board.Todo, Count: 1}, {Lane: fmt.Sprint("parent:", epic), LaneID: &epic, ColumnID: board.Todo, Count: 2}})
}
