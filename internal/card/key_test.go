package card_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func setKey(owner *testkit.Client, board testkit.Board, key string) testkit.Reply {
	return owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"key": key})
}

func idsOfKeys(as *testkit.Client, keys ...string) map[string]int64 {
	as.T.Helper()
	return testkit.Call[card.KeyedCards](as, "GET /keys?keys="+strings.Join(keys, ","), nil).CardIDs
}

func TestABoardsKeyComesFromItsName(t *testing.T) {
	_, owner, _ := testkit.StartWithBoard(t)
	keys := api.Map([]string{"Website", "web shop", "Équipe", "2027 Q3 plan", "看板", "X"}, func(name string) string { return owner.NewBoard(name).Key })
	testkit.Equal(t, "keys", keys, []string{"WEB", "WEB2", "EQU", "Q3", "CARD", "CARD2"})

	atOnce := testkit.Concurrently(8, func(int) string { return owner.NewBoard("Launch").Key })
	testkit.Equal(t, "distinct keys", len(testkit.Tally(atOnce)), 8)
}

func TestAKeyThatAnOpenTransactionHasTakenHoldsNobodyUp(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	importing, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	_, err = importing.Exec(t.Context(), "SELECT create_board($1, 'Shop')", owner.ID)
	testkit.Check(t, err)

	testkit.Equal(t, "the next key", owner.NewBoard("Shop").Key, "SHO2")
	setKey(owner, board, "SHO").Refused(http.StatusConflict, "key_taken")
	testkit.Check(t, importing.Rollback(t.Context()))
}

func TestEveryKeyThatACardHasHadLeadsToIt(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	id := owner.NewCards(board.Todo, "BOA-2 is in this title", "Wanderer", "as is BOA-2 here")[1]
	oldBoardOnly := owner.Add(board, app.User("Left behind"), "viewer")

	const rows = "SELECT xmin::text FROM cards UNION ALL SELECT count(*)::text FROM changes"
	before := testkit.Column[string](app.SQL, rows)
	socket, _ := owner.Watch(board.ID)
	testkit.Equal(t, "the board's key", testkit.Decode[api.Board](setKey(owner, board, "web").OK()).Key, "WEB")
	socket.Expect("reload")
	testkit.Equal(t, "cards and their record", testkit.Column[string](app.SQL, rows), before)
	testkit.Equal(t, "the card's key", testkit.Call[api.Card](owner, "GET /keys/boa-2", nil).Key, "WEB-2")
	testkit.Equal(t, "filtered", testkit.TitlesOf(owner.Cards(board.Todo, "q=web-2")), []string{"Wanderer"})
	testkit.Equal(t, "in analytics", testkit.Value[string](app.SQL, "SELECT key FROM analytics.cards WHERE card_id = $1", id), "WEB-2")

	testkit.Equal(t, "after a move", owner.Move(id, JSON{"column_id": other.Todo}).Key, "OTH-1")
	testkit.Equal(t, "found first", search(owner, " boa-2"), []string{"Wanderer", "as is BOA-2 here", "BOA-2 is in this title"})
	for _, name := range []any{"WEB-2", id} {
		address := fmt.Sprintf("%s/boards/%d?q=x&card=%v", app.URL, board.ID, name)
		testkit.Equal(t, address, search(owner, address), []string{"Wanderer"})
		testkit.Equal(t, "the same, out of sight", len(search(oldBoardOnly, address)), 0)
	}
	testkit.Equal(t, "an address out of range", len(search(owner, "http://x/boards/99999999999999999999?card=99999999999999999999")), 0)
	oldBoardOnly.Do("GET /keys/WEB-2", nil).Refused(http.StatusNotFound, "not_found")
	testkit.Equal(t, "for someone without the new board", len(idsOfKeys(oldBoardOnly, "WEB-2", "OTH-1"))+len(search(oldBoardOnly, "OTH-1")), 0)

	owner.Do(fmt.Sprintf("POST /boards/%d/archive", board.ID), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /boards/%d", board.ID), nil).OK()
	testkit.Eventually(t, "the board is purged", func() bool { return testkit.Value[int](app.SQL, "SELECT count(*) FROM boards") == 1 })
	testkit.Equal(t, "once the old board is gone",
		idsOfKeys(owner, "BOA-2", "Web-2", "OTH-1", "WEB-1", "OTH-01", "OTH-2", "OTH", "OTH-99999999999999999999"),
		map[string]int64{"BOA-2": id, "Web-2": id, "OTH-1": id})
	setKey(owner, other, "WEB").Refused(http.StatusConflict, "key_taken")
}

func TestWhichKeysABoardCanTake(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	for _, key := range []string{"", "A", "1AB", "WEB-1", "WE B", "ÉTÉ", "ABCDEFGHIJK", "WEB\n"} {
		setKey(owner, board, key).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	setKey(owner, board, "WEB").OK()
	for _, key := range []string{"web", "BOA"} {
		setKey(owner, other, key).Refused(http.StatusConflict, "key_taken")
	}
	setKey(owner, board, "BOA").OK()
}

func TestAnUndoCannotTakeAnotherCardsKey(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	ids := owner.NewCards(board.Todo, "Deleted", "Moved", "Forger")
	deleteForGood(owner, ids[0])
	owner.Move(ids[1], JSON{"column_id": other.Todo})

	for _, number := range []int{1, 2} {
		undo := testkit.Call[struct{ Undo JSON }](owner, moveRoute(ids[2]), JSON{"column_id": other.Todo, "undoable": true}).Undo
		undo["revert"].(JSON)["place"].(JSON)["number"] = number
		owner.Move(ids[2], undo)
	}
	testkit.Equal(t, "keys", idsOfKeys(owner, "BOA-1", "BOA-2", "BOA-3"), map[string]int64{"BOA-2": ids[1], "BOA-3": ids[2]})
}
