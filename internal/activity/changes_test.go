package activity_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// mirror is a script's copy of a board.
type mirror struct {
	client  *testkit.Client
	boardID int64
	since   int64
	cards   map[int64]api.Card
}

// catchUp returns the ids that it was told of.
func (m *mirror) catchUp() (ids []int64) {
	var page activity.ChangedCards
	for cursor := new(""); cursor != nil; cursor = page.NextCursor {
		page = testkit.Call[activity.ChangedCards](m.client, fmt.Sprintf("GET /boards/%d/changes?since=%d&limit=3&cursor=%s", m.boardID, m.since, *cursor), nil)
		for _, card := range page.Cards {
			m.cards[card.ID], ids = card, append(ids, card.ID)
		}
		for _, id := range page.GoneIDs {
			delete(m.cards, id)
		}
		ids = append(ids, page.GoneIDs...)
	}
	m.since = page.Rev
	return ids
}

func TestFollowingTheChangesGivesTheBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	writer := testkit.NewRandomWriter(app, owner, board, 12)

	for round := range uint64(12) {
		// One mirror starts from nothing among the writes, and the other is already current.
		mirrors := []*mirror{{owner, board.ID, 0, map[int64]api.Card{}}, {owner, board.ID, 0, map[int64]api.Card{}}}
		mirrors[0].catchUp()
		testkit.Concurrently(4, func(i int) bool {
			random := rand.New(rand.NewPCG(round, uint64(i)))
			for range 6 {
				if i < len(mirrors) {
					mirrors[i].catchUp()
				} else {
					writer.Write(random)
				}
			}
			return true
		})

		want := map[int64]api.Card{}
		for _, id := range testkit.Column[int64](app.SQL, "SELECT id FROM cards WHERE board_id = $1", board.ID) {
			want[id] = owner.Card(id).Card
		}
		for _, m := range mirrors {
			m.catchUp()
			testkit.Equal(t, fmt.Sprint("the mirror in round ", round), m.cards, want, cmpopts.IgnoreFields(api.Card{}, "Rev"))
		}
	}
}

func TestOnlyWhatChangedIsRead(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	app.SQL.NewCards(owner.ID, board.Todo, 2000, "'card'")
	app.SQL.Exec("UPDATE cards SET estimate = 1; ANALYZE")
	m := &mirror{owner, board.ID, owner.View(board.ID, "").Rev, map[int64]api.Card{}}
	since := m.since

	for _, id := range []int64{7, 5, 7, 9, 3, 7} {
		owner.Move(id, JSON{"column_id": board.Doing})
		owner.Edit(id, JSON{"estimate": id})
	}
	owner.Move(5, JSON{"column_id": owner.NewBoard("Other").Todo})
	owner.Do(fmt.Sprintf("PATCH /boards/%d", board.ID), JSON{"name": "Renamed"}).OK()
	testkit.Equal(t, "each once, by its latest change", m.catchUp(), []int64{9, 3, 7, 5})
	testkit.Equal(t, "with nothing new", m.catchUp(), nil)

	for _, query := range []string{
		fmt.Sprintf("cards_changed_after(%d, %d, 0, 0, 50)", board.ID, since+1),
		fmt.Sprintf("board_events(%d, NULL, NULL, NULL, NULL, NULL, %d, 0, 0, 0, 20)", board.ID, m.since+1),
		fmt.Sprintf("board_events(%d, NULL, NULL, true, %d, %d, %d, 0, 0, 0, 20)", board.ID, owner.ID, since, m.since+1),
	} {
		if read := app.SQL.RowsRead("SELECT FROM "+query, "changes", "memberships"); read == 0 || read > 200 {
			t.Errorf("%s read %d rows of a record with 4,000", query, read)
		}
	}
}

func TestChangesToTheBoardThatShowInItsCards(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	size, sizeKey := owner.NewField(board, "Size", "select", "Small", "Large")
	ids := owner.NewCards(board.Todo, "a", "b", "c", "d", "e")
	owner.Edit(ids[0], JSON{"fields": JSON{sizeKey: "Small"}})
	owner.Edit(ids[1], JSON{"fields": JSON{sizeKey: "Large"}})
	m := &mirror{owner, board.ID, 0, map[int64]api.Card{}}
	m.catchUp()
	follow := func(request string, id int64, body any) []int64 {
		t.Helper()
		owner.Do(fmt.Sprintf(request, id), body).OK()
		told, fresh := m.catchUp(), &mirror{owner, board.ID, 0, map[int64]api.Card{}}
		fresh.catchUp()
		testkit.Equal(t, request, m.cards, fresh.cards, cmpopts.IgnoreFields(api.Card{}, "Rev"))
		testkit.Equal(t, "after "+request, m.catchUp(), nil)
		return told
	}

	testkit.Equal(t, "a renamed option", follow("PATCH /field-options/%d", size.Options[0].ID, JSON{"name": "Tiny"}), ids[:1])
	testkit.Equal(t, "a removed option", follow("DELETE /field-options/%d", size.Options[1].ID, nil), ids[1:2])
	testkit.Equal(t, "a removed field", follow("DELETE /fields/%d", size.ID, nil), ids[:2])
	testkit.Equal(t, "a restored field", follow("POST /fields/%d/restore", size.ID, nil), ids[:2])

	app.SQL.Exec("UPDATE cards SET estimate = 1") // more than a page of the record
	owner.Move(ids[4], JSON{"column_id": owner.NewBoard("Other").Todo})
	testkit.Equal(t, "a new key", follow("PATCH /boards/%d", board.ID, JSON{"key": "NEW"}), slices.Concat(ids[4:], ids[:4]))

	app.SQL.NewCards(owner.ID, board.Todo, 200, "'card'")
	app.SQL.Exec("UPDATE cards SET field_values = $1 WHERE board_id = $2", JSON{sizeKey: "Small"}, board.ID)
	m.catchUp()
	since := m.since
	testkit.Equal(t, "a field of many cards", len(follow("DELETE /fields/%d", size.ID, nil)), 204)
	testkit.Equal(t, "rows that it recorded", testkit.Value[int](app.SQL, "SELECT count(*) FROM changes WHERE rev > $1", since), 0)
}

func TestARevisionThatTheRecordCannotContinueFrom(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b")
	rev := owner.Card(ids[0]).Rev
	owner.Do(fmt.Sprintf("GET /boards/%d/changes?since=%d", board.ID, rev+1), nil).Refused(http.StatusConflict, "history_changed")
	epoch := testkit.Call[activity.ChangedCards](owner, fmt.Sprintf("GET /boards/%d/changes", board.ID), nil).Epoch
	owner.Do(fmt.Sprintf("GET /boards/%d/changes?since=%d&epoch=%s", board.ID, rev, epoch), nil).OK()
	owner.Do(fmt.Sprintf("GET /boards/%d/changes?since=%d&epoch=another", board.ID, rev), nil).Refused(http.StatusConflict, "history_changed")

	app.SQL.Exec("UPDATE boards SET recorded_after = rev")
	testkit.Equal(t, "from before the record began", (&mirror{owner, board.ID, rev - 1, map[int64]api.Card{}}).catchUp(), ids)
}
