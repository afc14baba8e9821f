package inbox_test

import (
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestTellingWatchersGivesWayToAWriter(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "Plan").ID
	app.Stop()
	app.SQL.Exec("UPDATE cards SET blocked = true")

	writer, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	_, err = writer.Exec(t.Context(), "SELECT FROM cards FOR UPDATE")
	testkit.Check(t, err)
	app.SQL.Exec("SELECT notify_watchers(id) FROM record_cursors")
	testkit.Check(t, writer.Commit(t.Context()))

	app.SQL.NotifyWatchers()
	testkit.Equal(t, "items", testkit.Column[string](app.SQL, "SELECT kind FROM inbox_items WHERE card_id = $1", id), []string{"blocked"})
}

func TestTellingWatchersGivesWayToADeletion(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "Deleted", "Kept")
	app.Stop()
	app.SQL.Exec("UPDATE cards SET blocked = true")

	// The card goes after its news was read, and before its item is written.
	app.SQL.Exec(`
		CREATE FUNCTION vanish() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN DELETE FROM cards WHERE title = 'Deleted'; RETURN NULL; END $$;
		CREATE TRIGGER vanish BEFORE INSERT ON inbox_items EXECUTE FUNCTION vanish()`)
	app.SQL.Exec("SELECT notify_watchers(id) FROM record_cursors")
	app.SQL.Exec("DROP TRIGGER vanish ON inbox_items; DELETE FROM cards WHERE title = 'Deleted'")

	app.SQL.NotifyWatchers()
	testkit.Equal(t, "cards with an item", testkit.Column[int64](app.SQL, "SELECT card_id FROM inbox_items"), ids[1:])
}
