package card_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/testkit"
)

const pastVisit = `INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, command, updated_at)
	VALUES (%d, %d, %d, 0, '2020-01-01', '2020-01-02', 0, now())`

func TestAMembershipNeedsAColumnOfItsBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other, id := owner.NewBoard("Other"), owner.NewCard(board.Todo, "Card").ID
	owner.Move(id, testkit.JSON{"column_id": board.Doing})
	for _, statement := range []string{
		fmt.Sprintf(pastVisit, board.ID, 999, id),
		fmt.Sprintf(pastVisit, board.ID, other.Todo, id),
		fmt.Sprintf("UPDATE memberships SET column_id = %d WHERE left_at IS NOT NULL", other.Todo),
		fmt.Sprintf("UPDATE memberships SET board_id = %d WHERE left_at IS NOT NULL", other.ID),
		fmt.Sprintf("UPDATE columns SET board_id = %d, position = 99 WHERE id = %d", other.ID, board.Todo),
	} {
		_, err := app.SQL.Pool.Exec(t.Context(), statement)
		testkit.Equal(t, statement, fmt.Sprint(err), "ERROR: a membership must be of a column on its board (SQLSTATE 23503)")
	}

	app.SQL.Exec("DELETE FROM columns WHERE id = $1", board.Todo)
	testkit.Equal(t, "visits", testkit.Column[int64](app.SQL, "SELECT column_id FROM memberships"), []int64{board.Doing})
	app.SQL.Exec("DELETE FROM boards WHERE id = $1", board.ID)
	testkit.Equal(t, "with no board", testkit.Value[int](app.SQL, "SELECT count(*) FROM memberships"), 0)
}

func TestAColumnIsNotDeletedPastANewMembership(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "Card").ID
	begin := func(statement string) pgx.Tx {
		tx, err := app.SQL.Pool.BeginTx(t.Context(), pgx.TxOptions{IsoLevel: pgx.RepeatableRead})
		testkit.Check(t, err)
		_, err = tx.Exec(t.Context(), statement)
		testkit.Check(t, err)
		return tx
	}
	remove := func(tx pgx.Tx) string {
		_, err := tx.Exec(t.Context(), "DELETE FROM columns WHERE id = $1", board.Doing)
		testkit.Check(t, tx.Rollback(t.Context()))
		return fmt.Sprint(err)
	}

	adding := begin(fmt.Sprintf(pastVisit, board.ID, board.Doing, id))
	testkit.Equal(t, "before its commit", remove(begin("SET LOCAL lock_timeout = 1")), "ERROR: canceling statement due to lock timeout (SQLSTATE 55P03)")
	testkit.Check(t, adding.Rollback(t.Context()))

	deleting := begin("SELECT FROM columns")
	owner.Move(id, testkit.JSON{"column_id": board.Doing})
	testkit.Equal(t, "from an older snapshot", remove(deleting), "ERROR: could not serialize access due to concurrent update (SQLSTATE 40001)")
}
