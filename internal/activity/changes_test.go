package activity_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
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
	app, owner, board := testkit.StartWithBoard(t)
	app.SQL.Exec("SELECT create_card($1, $2, 'card') FROM generate_series(1, 2000)", owner.ID, board.Todo)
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
		fmt.Sprintf("board_events(%d, NULL, NULL, %d, 0, 0, 0, 20)", board.ID, m.since+1),
	} {
		if read := app.SQL.RowsRead("SELECT FROM "+query, "changes", "memberships"); read == 0 || read > 200 {
			t.Errorf("%s read %d rows of a record with 4,000", query, read)
		}
	}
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
