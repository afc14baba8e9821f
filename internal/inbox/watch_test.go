package inbox_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestWatching(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ann, bob := owner.Add(board, app.User("Ann"), "editor"), owner.Add(board, app.User("Bob"), "editor")
	a, b := ann.NewCard(board.Todo, "a").ID, owner.NewCard(board.Todo, "b").ID

	t.Run("a creator hears of what others do", func(t *testing.T) {
		comment(owner, a, "Hello")
		owner.Move(a, JSON{"column_id": board.Todo, "after_id": b})
		owner.Edit(a, JSON{"estimate": 3, "blocked": true, "blocked_reason": "Legal"})
		owner.Edit(a, JSON{"due_date": "2999-01-02"})
		owner.Move(a, JSON{"column_id": board.Doing})
		do(owner, "POST /cards/%d/archive", a)
		do(owner, "POST /cards/%d/restore", a)
		hears(t, app, ann, "Owner comment a Hello", "Owner blocked a Legal", "Owner due_changed a 2999-01-02",
			"Owner moved a Doing", "Owner archived a", "Owner restored a")
		hears(t, app, bob)
		hears(t, app, owner)
	})

	t.Run("a commenter hears of what follows, and repeats are one item", func(t *testing.T) {
		owner.Edit(a, JSON{"blocked": false})
		comment(bob, a, "Me too")
		owner.Move(a, JSON{"column_id": board.Done})
		app.SQL.NotifyWatchers()
		owner.Move(a, JSON{"column_id": board.Todo})
		hears(t, app, bob, "Owner moved a To do")
		hears(t, app, ann, "Owner unblocked a", "Bob comment a Me too", "Owner moved a To do")
		hears(t, app, owner, "Bob comment a Me too")
	})

	t.Run("unwatching sticks, even on a watched board", func(t *testing.T) {
		do(bob, "PUT /boards/%d/watch", board.ID)
		do(bob, "DELETE /cards/%d/watch", a)
		comment(bob, a, "One more thing")
		do(owner, "PUT /cards/%d/assignees/%d", a, bob.ID)
		comment(owner, a, "@bob")
		comment(owner, a, "Not for Bob")
		owner.Move(b, JSON{"column_id": board.Doing})
		hears(t, app, bob, "Owner assignment a", "Owner mention a @bob", "Owner moved b Doing")
		testkit.Equal(t, "watching", []bool{watches(bob, a), watches(bob, b)}, []bool{false, true})

		do(bob, "PUT /cards/%d/watch", a)
		owner.Move(a, JSON{"column_id": board.Doing})
		hears(t, app, bob, "Owner moved a Doing")
		do(bob, "DELETE /boards/%d/watch", board.ID)
		testkit.Equal(t, "watching", []bool{watches(bob, a), watches(bob, b)}, []bool{true, false})
	})

	t.Run("a column takes its cards along", func(t *testing.T) {
		hears(t, app, ann, "Bob comment a One more thing", "Owner comment a @bob", "Owner comment a Not for Bob", "Owner moved a Doing")
		for _, step := range [][2]string{{"archive", "archived"}, {"restore", "restored"}} {
			do(bob, "POST /columns/%d/%s", board.Doing, step[0])
			testkit.Eventually(t, "the job has run", func() bool { return list(ann).Unread > 0 })
			hears(t, app, ann, "Bob "+step[1]+" a Doing")
			hears(t, app, bob)
		}
	})

	t.Run("nobody hears of a board that they cannot see", func(t *testing.T) {
		other := owner.NewBoard("Other")
		owner.Add(other, bob, "viewer")
		owner.Move(a, JSON{"column_id": other.Done})
		comment(owner, a, "Secret")
		hears(t, app, bob, "Owner moved a Done", "Owner comment a Secret")
		owner.Edit(a, JSON{"version": 1, "title": "Secret"})
		hears(t, app, ann, "Owner left 1 cards a")
		testkit.Equal(t, "items left to Ann", len(list(ann).Items), 1)
		owner.Edit(a, JSON{"version": 2, "title": "a"})
		testkit.Equal(t, "items kept for Ann", testkit.Value[int](app.SQL, "SELECT count(*) FROM inbox_items WHERE user_id = $1 AND board_id = $2", ann.ID, other.ID), 0)

		do(bob, "DELETE /boards/%d/members/%d", board.ID, bob.ID)
		testkit.Equal(t, "Bob's inbox", api.Map(list(bob).Items, describe), []string{"Owner comment a Secret", "Owner moved a Done"})
	})
}

func TestManyChangesAreFewItems(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ofBoard, ofOne := owner.Add(board, app.User("Of Board"), "viewer"), owner.Add(board, app.User("Of One"), "viewer")
	ids := seedCards(app, owner, board.Todo, 1000)
	do(ofBoard, "PUT /boards/%d/watch", board.ID)
	do(ofOne, "PUT /cards/%d/watch", ids[0])

	moves := api.Map(ids, func(id int64) JSON { return JSON{"card_id": id, "column_id": board.Doing} })
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/move", board.ID), JSON{"moves": moves}).OK()
	hears(t, app, ofBoard, "Owner moved 1000 cards Doing")
	hears(t, app, ofOne, "Owner moved 1 Doing")

	// Each move is a command of its own here, and they are committed together, as on a busy board.
	moveEach := func(ids []int64) {
		app.SQL.Exec(`SELECT set_config('laneway.command', id::text, true), move_card($1, id, $2) FROM unnest($3::bigint[]) AS id`, owner.ID, board.Done, ids)
	}
	moveEach(ids[100:130])
	app.SQL.NotifyWatchers()
	testkit.Equal(t, "items with few watchers", list(ofBoard).Unread, 30)
	ofBoard.Do("POST /inbox/read", JSON{"up_to_id": 1 << 50}).OK()

	app.SQL.Exec(`WITH people AS (SELECT create_user(n || '@example.com', 'Watcher ' || n, '', false) AS id FROM generate_series(1, 100) n)
		INSERT INTO members (board_id, user_id, role) SELECT $1, id, 'viewer' FROM people`, board.ID)
	app.SQL.Exec("INSERT INTO board_watches SELECT board_id, user_id FROM members WHERE user_id <> $1 ON CONFLICT DO NOTHING", ofOne.ID)
	moveEach(ids[:30])
	app.SQL.NotifyWatchers()
	moveEach(ids[30:60])
	comment(owner, ids[1], "Never merged")
	hears(t, app, ofBoard, "changes 60 cards", "Owner comment 2 Never merged")
	hears(t, app, ofOne, "Owner moved 1 Done")

	do(owner, "POST /columns/%d/archive", board.Doing)
	testkit.Eventually(t, "the job has run", func() bool { return list(ofBoard).Unread > 0 })
	hears(t, app, ofBoard, "Owner archived 910 cards Doing")

	other := owner.NewBoard("Other")
	for _, id := range ids[:2] {
		owner.Move(id, JSON{"column_id": other.Todo})
	}
	hears(t, app, ofBoard, "Owner left 1 cards 1", "Owner left 1 cards 2")
	hears(t, app, ofOne, "Owner left 1 cards 1")
	hears(t, app, owner)
}

func TestEachEventIsHeardOnceWhateverDies(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	watcher := owner.Add(board, app.User("Watcher"), "viewer")
	id := owner.NewCard(board.Todo, "a").ID
	do(watcher, "PUT /boards/%d/watch", board.ID)
	sibling := app.Sibling()
	socket := watcher.On(sibling).Socket()

	// This reader takes the first comment, and dies before it commits.
	doomed, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer func() { _ = doomed.Rollback(t.Context()) }()
	_, err = doomed.Exec(t.Context(), "SELECT FROM record_cursors FOR NO KEY UPDATE")
	testkit.Check(t, err)
	comment(owner, id, "first")
	_, err = doomed.Exec(t.Context(), "SELECT notify_watchers(id) FROM record_cursors")
	testkit.Check(t, err)
	testkit.Check(t, doomed.Rollback(t.Context()))

	testkit.Equal(t, "what changed", socket.Expect("user_changed").Only, "inbox")
	hears(t, app, watcher, "Owner comment a first")

	// More comments than one step takes, with readers racing for them.
	testkit.Concurrently(4, func(i int) bool {
		for range 15 {
			comment(owner.On([]*testkit.Instance{app, sibling}[i%2]), id, "more")
			app.SQL.Exec("SELECT notify_watchers(id) FROM record_cursors WHERE $1", i == 0)
		}
		return true
	})
	app.SQL.NotifyWatchers()
	testkit.Equal(t, "unread", list(watcher).Unread, 60)
	testkit.Equal(t, "items ever written", testkit.Value[int](app.SQL, "SELECT max(id) - min(id) + 1 FROM inbox_items"), 61)
}
