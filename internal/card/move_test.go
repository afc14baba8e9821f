package card_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestMoveGoesBesideItsAnchor(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	a, b, c := ids[0], ids[1], ids[2]

	owner.Move(c, JSON{"column_id": board.Todo, "before_id": a})
	testkit.Equal(t, "before the first", owner.Titles(board.Todo), []string{"c", "a", "b"})
	owner.Move(c, JSON{"column_id": board.Todo, "after_id": a})
	testkit.Equal(t, "between two", owner.Titles(board.Todo), []string{"a", "c", "b"})
	owner.Move(a, JSON{"column_id": board.Todo})
	testkit.Equal(t, "at the end", owner.Titles(board.Todo), []string{"c", "b", "a"})

	owner.Move(b, JSON{"column_id": board.Doing})
	moved := owner.Move(a, JSON{"column_id": board.Doing, "before_id": b})
	testkit.Equal(t, "another column", owner.Titles(board.Doing), []string{"a", "b"})
	testkit.Equal(t, "column and version", []int64{moved.ColumnID, moved.Version}, []int64{board.Doing, 1})
}

func TestOnlyAChangeOfColumnAddsToHistory(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b")

	owner.Move(ids[0], JSON{"column_id": board.Todo})
	owner.Move(ids[0], JSON{"column_id": board.Done})

	testkit.Equal(t, "visits", testkit.Column[int64](app.SQL,
		"SELECT column_id FROM memberships WHERE card_id = $1 AND moved_by = $2 ORDER BY entered_at", ids[0], owner.ID),
		[]int64{board.Todo, board.Done})
}

func TestDropInPlaceWritesNothing(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	const rowVersions = "SELECT xmin::text FROM memberships UNION ALL SELECT xmin::text FROM boards"
	before := testkit.Column[string](app.SQL, rowVersions)

	for _, anchor := range []JSON{{"after_id": ids[0]}, {"before_id": ids[2]}, {"before_id": ids[1]}, {"after_id": ids[1]}} {
		anchor["column_id"] = board.Todo
		owner.Move(ids[1], anchor)
	}
	owner.Move(ids[2], JSON{"column_id": board.Todo})

	testkit.Equal(t, "row versions", testkit.Column[string](app.SQL, rowVersions), before)
}

func TestMoveRefusesABadAnchor(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "archived")
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[2]), nil).OK()
	stranger := app.User("Stranger")
	foreign := stranger.NewCard(stranger.NewBoard("Private").Todo, "secret")
	move := fmt.Sprintf("POST /cards/%d/move", ids[0])

	for _, anchor := range []int64{ids[1], ids[0], ids[2], foreign.ID, 1 << 40, 0} {
		owner.Do(move, JSON{"column_id": board.Doing, "after_id": anchor}).Refused(http.StatusConflict, "stale_anchor")
	}
	owner.Do(move, JSON{"column_id": board.Todo, "after_id": ids[1], "before_id": ids[1]}).Refused(http.StatusUnprocessableEntity, "invalid")
	owner.Do(move, JSON{"column_id": foreign.ColumnID}).Refused(http.StatusNotFound, "not_found")
	testkit.Equal(t, "cards", owner.Titles(board.Todo), []string{"a", "b"})
}

func TestDropBetweenEqualPositions(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c", "d")
	app.SQL.Exec("UPDATE memberships SET position = 5 WHERE card_id = ANY ($1)", ids[:3])

	owner.Move(ids[3], JSON{"column_id": board.Todo, "after_id": ids[0]})
	testkit.Equal(t, "order", owner.Titles(board.Todo), []string{"a", "d", "b", "c"})
}

func TestDropPastTheLimitOfPositions(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	const edge = 1<<53 - 1

	app.SQL.Exec("UPDATE memberships SET position = $1 WHERE card_id = $2", edge, ids[2])
	owner.Move(ids[0], JSON{"column_id": board.Todo})
	app.SQL.Exec("UPDATE memberships SET position = $1 WHERE card_id = $2", -edge, ids[1])
	owner.Move(ids[2], JSON{"column_id": board.Todo, "before_id": ids[1]})

	testkit.Equal(t, "order", owner.Titles(board.Todo), []string{"c", "b", "a"})
}

func TestRespacingStaysLocalAndIsAnnounced(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := app.SQL.NewCards(owner.ID, board.Todo, 500, "n")
	app.SQL.Exec("UPDATE memberships SET position = (SELECT position + 1 FROM memberships WHERE card_id = $1) WHERE card_id = $2", ids[250], ids[251])
	before := owner.Cards(board.Todo, "limit=200")
	socket, _ := owner.Watch(board.ID)

	owner.Move(ids[0], JSON{"column_id": board.Todo, "after_id": ids[250]})

	var shifted []int64
	after := owner.Cards(board.Todo, "limit=200")
	for _, card := range after {
		if card.Position != before[slices.Index(ids, card.ID)].Position {
			shifted = append(shifted, card.ID)
		}
	}
	slices.Sort(shifted)
	testkit.Equal(t, "order", testkit.IDsOf(after), slices.Insert(slices.Clone(ids[1:]), 250, ids[0]))
	testkit.Equal(t, "announced cards", socket.Expect("changed").CardIDs, shifted)
	if len(shifted) < 2 || len(shifted) > 20 {
		t.Errorf("%d positions changed, want a few", len(shifted))
	}
}

// Most drops go to one spot, which uses up its room again and again.
func TestOrderMatchesAListUnderCrowding(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	want := app.SQL.NewCards(owner.ID, board.Todo, 200, "n")
	random := rand.New(rand.NewPCG(1, 2))

	for range 1500 {
		from := random.IntN(len(want))
		card := want[from]
		want = slices.Delete(want, from, from+1)
		to := []int{0, 100, 100, 100, 100, random.IntN(len(want))}[random.IntN(6)]
		app.SQL.Exec("SELECT move_card($1, $2, $3, _before_id => $4)", owner.ID, card, board.Todo, want[to])
		want = slices.Insert(want, to, card)
	}
	testkit.Equal(t, "order", testkit.IDsOf(owner.Cards(board.Todo, "")), want)
}

func TestMoveToAnotherBoard(t *testing.T) {
	app, owner, from := testkit.StartWithBoard(t)
	to := owner.NewBoard("Other")
	owner.NewCards(to.Todo, "one", "two")
	left := owner.Add(from, app.User("Left Behind"), "editor")
	card := owner.NewCard(from.Todo, "traveller")
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", from.ID), JSON{
		"card_ids": []int64{card.ID}, "add_label_ids": []int64{owner.NewLabel(from, "Bug")}, "add_assignee_ids": []int64{owner.ID, left.ID},
	}).OK()
	move := fmt.Sprintf("POST /cards/%d/move", card.ID)

	left.Do(move, JSON{"column_id": to.Doing}).Refused(http.StatusNotFound, "not_found")
	viewer := owner.Add(to, owner.Add(from, app.User("Viewer There"), "editor"), "viewer")
	viewer.Do(move, JSON{"column_id": to.Doing}).Refused(http.StatusForbidden, "forbidden")

	oldRoom, _ := left.Watch(from.ID)
	newRoom, _ := viewer.Watch(to.ID)
	moved := owner.Move(card.ID, JSON{"column_id": to.Doing})

	testkit.Equal(t, "board and number", []int64{moved.BoardID, moved.Number}, []int64{to.ID, 3})
	testkit.Equal(t, "labels", moved.LabelIDs, nil)
	testkit.Equal(t, "assignees", moved.AssigneeIDs, []int64{owner.ID})
	gone := oldRoom.Expect("changed")
	testkit.Equal(t, "ids on the old board", gone.CardIDs, []int64{card.ID})
	testkit.Equal(t, "cards on the old board", gone.Cards, nil)
	testkit.Equal(t, "cards on the new board", newRoom.Expect("changed").Cards, []api.Card{moved.Card})
	left.Do(fmt.Sprintf("GET /cards/%d", card.ID), nil).Refused(http.StatusNotFound, "not_found")
}

func TestHardLimitAdmitsExactlyOneOfTwenty(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients := []*testkit.Client{owner, owner.On(app.Sibling())}
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"wip_limit": 2, "wip_mode": "hard"}).OK()
	owner.NewCard(board.Doing, "already there")
	var ids []int64
	for i := range 20 {
		ids = append(ids, owner.NewCard(board.Todo, strconv.Itoa(i)).ID)
	}

	statuses := testkit.Concurrently(20, func(i int) int {
		return clients[i%2].Do(fmt.Sprintf("POST /cards/%d/move", ids[i]), JSON{"column_id": board.Doing}).Status
	})
	testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusConflict: 19})
	testkit.Equal(t, "cards in the column", len(owner.Titles(board.Doing)), 2)
}

func TestLimitsRefuseOnlyArrivalsAndOnlyWhenHard(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	column := fmt.Sprintf("PATCH /columns/%d", board.Doing)
	owner.Do(column, JSON{"wip_limit": 1}).OK()
	ids := owner.NewCards(board.Doing, "a", "b", "c", "d")
	owner.Do(column, JSON{"wip_mode": "hard"}).OK()

	owner.Move(ids[1], JSON{"column_id": board.Doing, "before_id": ids[0]})
	owner.Move(ids[2], JSON{"column_id": board.Done})
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[3]), nil).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/restore", ids[3]), nil).Refused(http.StatusConflict, "wip_limit")
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Doing), JSON{"title": "e"}).Refused(http.StatusConflict, "wip_limit")

	owner.Do(column, JSON{"wip_limit": nil}).OK()
	owner.NewCard(board.Doing, "e")
	testkit.Equal(t, "cards", owner.Titles(board.Doing), []string{"b", "a", "e"})
}

func TestDatabaseKeepsACardInExactlyOneColumn(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	owner.NewCard(board.Todo, "a")

	for _, sql := range []string{
		"INSERT INTO memberships (board_id, column_id, card_id, position) SELECT board_id, column_id, card_id, 1 FROM memberships",
		"UPDATE memberships SET left_at = clock_timestamp()",
		"DELETE FROM memberships",
		"UPDATE cards SET archived_at = now()",
		"INSERT INTO cards (board_id, number, title) SELECT id, 99, 'nowhere' FROM boards",
	} {
		if _, err := app.SQL.Pool.Exec(t.Context(), sql); err == nil {
			t.Errorf("%s was allowed", sql)
		}
	}
}

func TestARevisionNamesOneStateOfACard(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id, columns := owner.NewCard(board.Todo, "a").ID, []int64{board.Todo, board.Doing, board.Done}

	states := map[int64]api.CardDetail{}
	for i, reply := range testkit.Concurrently(24, func(i int) api.CardDetail { return owner.Move(id, JSON{"column_id": columns[i%3]}) }) {
		testkit.Equal(t, "column", reply.ColumnID, columns[i%3])
		if earlier, seen := states[reply.Rev]; seen {
			testkit.Equal(t, "two replies at one revision", reply, earlier)
		}
		states[reply.Rev] = reply
	}
}
