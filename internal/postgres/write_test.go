package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

// Everything in a fixture has id 1, except a second board with its column.
type fixture struct {
	*testing.T

	db  *postgres.DB
	url string
	sql testkit.SQL
}

var firstBoard = postgres.Touches{Actor: 1}.And("boards", 1)

func newFixture(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	f := fixture{T: t, url: testkit.Database(t)}
	f.sql, f.db = testkit.Connect(t, f.url), f.open()
	f.sql.Exec(`SELECT create_user('a@example.com', 'Owner', '', false);
		SELECT create_column(1, create_board(1, 'Board'), 'Column') FROM generate_series(1, 2)`)
	return f
}

func (f fixture) open() *postgres.DB {
	db, err := postgres.Open(f.Context(), f.url)
	testkit.Check(f, err)
	f.Cleanup(db.Close)
	return db
}

// start runs a write in the background.
func (f fixture) start(touches postgres.Touches, command postgres.Command) <-chan error {
	done := make(chan error, 1)
	go func() { done <- postgres.Exec(f.Context(), f.db, touches, command) }()
	return done
}

// hold keeps the first board busy, so that other writes queue, until release is called.
func (f fixture) hold() (release func()) {
	running, released := make(chan struct{}), make(chan struct{})
	done := f.start(firstBoard, func(context.Context, *dbgen.Queries) error {
		close(running)
		<-released
		return nil
	})
	<-running
	return func() {
		close(released)
		testkit.Check(f, <-done)
	}
}

func (f fixture) awaitQueued(n int) {
	testkit.Eventually(f, "the writes are queued", func() bool { return f.db.Stats().Queued == n })
}

func createCard(title string) postgres.Command { return addCard(1, title) }

func TestQueuedWritesShareACommitButNotAFate(t *testing.T) {
	f := newFixture(t)
	before := testkit.Value[int](f.sql, "SELECT rev FROM boards WHERE id = 1")
	release := f.hold()

	var outcomes []<-chan error
	for i, command := range []postgres.Command{
		createCard("first"),
		createCard(" "),
		func(ctx context.Context, q *dbgen.Queries) error {
			return errors.Join(createCard("undone")(ctx, q), errors.ErrUnsupported)
		},
		func(context.Context, *dbgen.Queries) error { panic("a bug") },
		createCard("last"),
	} {
		outcomes = append(outcomes, f.start(firstBoard, command))
		f.awaitQueued(i + 1)
	}
	release()

	for i, fails := range []bool{false, true, true, true, false} {
		if err := <-outcomes[i]; (err != nil) != fails {
			t.Errorf("write %d ended with %v", i, err)
		}
	}
	testkit.Equal(t, "cards", testkit.Column[string](f.sql, "SELECT number || title FROM cards ORDER BY id"), []string{"1first", "2last"})
	testkit.Equal(t, "commits", testkit.Value[int](f.sql, "SELECT rev FROM boards WHERE id = 1"), before+1)
}

func TestConflictIsReplayed(t *testing.T) {
	f := newFixture(t)
	attempts := 0

	testkit.Check(t, <-f.start(firstBoard, func(ctx context.Context, q *dbgen.Queries) error {
		if _, err := q.ColumnList(ctx, 1); err != nil { // takes the snapshot
			return err
		}
		if attempts++; attempts == 1 {
			f.sql.Exec("UPDATE boards SET name = 'changed by someone who takes no lock'")
		}
		return createCard("once")(ctx, q)
	}))
	stats := f.db.Stats()
	testkit.Equal(t, "attempts", attempts, 2)
	testkit.Equal(t, "writes, retries and commits", []int64{stats.Writes, stats.Retries, stats.Commits}, []int64{1, 1, 1})
	testkit.Equal(t, "cards", testkit.Column[string](f.sql, "SELECT title FROM cards"), []string{"once"})
}

func TestEndlessConflictEndsAsBusyAndUnlocks(t *testing.T) {
	f := newFixture(t)
	attempts := 0

	err := <-f.start(firstBoard, func(context.Context, *dbgen.Queries) error {
		attempts++
		return &pgconn.PgError{Code: "40001"}
	})
	refusal, _ := postgres.Explain(err)
	testkit.Equal(t, "attempts and status", []int{attempts, refusal.Status}, []int{11, http.StatusServiceUnavailable})
	testkit.Equal(t, "locks held", f.boardLocks(), 0)
}

func (f fixture) boardLocks() int {
	return testkit.Value[int](f.sql, `SELECT count(*) FROM pg_locks
		WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'
		  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
}

func TestTheLockSparesInstancesFromAbortingEachOther(t *testing.T) {
	f := newFixture(t)
	instances := []*postgres.DB{f.db, f.open()}

	outcomes := testkit.Concurrently(40, func(i int) error { return postgres.Exec(t.Context(), instances[i%2], firstBoard, createCard("a")) })
	testkit.Check(t, errors.Join(outcomes...))
	testkit.Equal(t, "aborts", instances[0].Stats().Retries+instances[1].Stats().Retries, 0)
}

func TestWriteFollowsACardThatChangedBoardsWhileItWaited(t *testing.T) {
	f := newFixture(t)
	testkit.Check(t, <-f.start(firstBoard, createCard("a")))
	release := f.hold()

	var locks []int
	done := f.start(postgres.Touches{Actor: 1}.And("cards", 1), func(ctx context.Context, q *dbgen.Queries) error {
		if _, err := q.ColumnList(ctx, 1); err != nil { // the locks go with the first query
			return err
		}
		locks = append(locks, f.boardLocks())
		return q.CardArchive(ctx, dbgen.CardArchiveParams{Actor: 1, CardIDs: []int64{1}})
	})
	f.awaitQueued(1)
	f.sql.Exec("SELECT move_card(1, 1, 2)")
	release()

	testkit.Check(t, <-done)
	testkit.Equal(t, "boards locked at each run", locks, []int{1, 2})
}

func TestAMoveThatSkipsItsLookUpStillLocksAllThatItReaches(t *testing.T) {
	f := newFixture(t)
	f.sql.Exec("SELECT create_card(1, 1, 'here'), create_card(1, 1, 'here too'), create_card(1, 2, 'elsewhere')")
	move := func(card int64) (queries int64) {
		before := f.db.Stats().Pools["general"].AcquireCount()
		testkit.Check(t, postgres.Run(t.Context(), f.db, postgres.Touches{Actor: 1}.And("cards", card).And("columns", 1),
			postgres.Statement((*dbgen.Queries).CardMove, dbgen.CardMoveParams{Actor: 1, CardID: card, ColumnID: 1})))
		return f.db.Stats().Pools["general"].AcquireCount() - before
	}

	testkit.Equal(t, "look-ups", []int64{move(1), move(2), move(3), move(1)}, []int64{1, 0, 0, 1})
	testkit.Equal(t, "boards", testkit.Column[int64](f.sql, "SELECT board_id FROM cards"), []int64{1, 1, 1})
	f.sql.CheckInvariants()
}

func TestFullQueueRefusesAndSparesOtherBoards(t *testing.T) {
	f := newFixture(t)
	nothing := func(context.Context, *dbgen.Queries) error { return nil }
	release := f.hold()
	waited := make(chan error, postgres.MaxQueued)
	for range postgres.MaxQueued {
		go func() { waited <- f.db.ExecPatiently(t.Context(), 1, nothing) }()
	}
	f.awaitQueued(postgres.MaxQueued)

	testkit.Equal(t, "refused as busy", errors.Is(<-f.start(firstBoard, nothing), postgres.ErrBusy), true)
	testkit.Equal(t, "counted as busy", f.db.Stats().Busy, 1)
	// A write that is let in ends as busy too, once it has waited too long. This one would wait on.
	extra := make(chan error, 1)
	go func() { extra <- f.db.ExecPatiently(t.Context(), 1, nothing) }()
	select {
	case err := <-extra:
		testkit.Equal(t, "refused for want of room", errors.Is(err, postgres.ErrBusy), true)
	case <-time.After(testkit.Patience):
		t.Error("a write was let into the full queue")
	}
	testkit.Check(t, <-f.start(postgres.Touches{Actor: 1}.And("boards", 2), nothing))
	release()
	for range postgres.MaxQueued {
		testkit.Check(t, <-waited)
	}
}

func TestAbandonedWriteIsNotRun(t *testing.T) {
	f := newFixture(t)
	release := f.hold()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- postgres.Exec(ctx, f.db, firstBoard, createCard("a")) }()
	f.awaitQueued(1)

	cancel()
	release()
	testkit.Equal(t, "cancelled", errors.Is(<-done, context.Canceled), true)
	testkit.Equal(t, "cards", testkit.Value[int](f.sql, "SELECT count(*) FROM cards"), 0)
}

// In so small a database every board shares every index page, so most attempts are aborted.
func TestNoWriteStarvesAmongUnrelatedBoards(t *testing.T) {
	const boards = 12
	f := newFixture(t)
	f.sql.Exec("SELECT create_column(1, create_board(1, 'Board'), 'Column') FROM generate_series(3, $1)", boards)
	instances := []*postgres.DB{f.db, f.open()}

	testkit.Concurrently(boards, func(i int) int {
		column := int64(i + 1)
		for range 30 {
			attempts := 0
			err := postgres.Exec(f.as(column), instances[i%2], postgres.Touches{Actor: 1}.And("columns", column),
				func(ctx context.Context, q *dbgen.Queries) error {
					attempts++
					_, err := q.CardCreate(ctx, cardIn(column, "a"))
					return err
				})
			if err != nil || attempts > 3 {
				t.Errorf("a write ended with %v after %d attempts", err, attempts)
			}
		}
		return 0
	})
}

func TestAWriteThatKeepsLosingReliesOnItsLocks(t *testing.T) {
	f := newFixture(t)
	f.sql.Exec("ALTER TABLE cards ADD isolation text DEFAULT current_setting('transaction_isolation')")
	for _, aborts := range []int{0, 1, 2} {
		testkit.Check(t, <-f.start(firstBoard, func(ctx context.Context, q *dbgen.Queries) error {
			if aborts--; aborts >= 0 {
				return &pgconn.PgError{Code: "40001"}
			}
			return createCard("a")(ctx, q)
		}))
	}
	testkit.Equal(t, "isolation", testkit.Column[string](f.sql, "SELECT isolation FROM cards ORDER BY id"),
		[]string{"serializable", "serializable", "repeatable read"})
}

// queue puts writes behind a busy board, in order, and then lets them run.
func (f fixture) queue(writes ...func() error) []error {
	release := f.hold()
	var running sync.WaitGroup
	outcomes := make([]error, len(writes))
	for i, write := range writes {
		running.Go(func() { outcomes[i] = write() })
		f.awaitQueued(i + 1)
	}
	release()
	running.Wait()
	return outcomes
}

func (f fixture) exec(touches postgres.Touches, steps ...postgres.Step) func() error {
	return func() error { return postgres.Run(f.Context(), f.db, touches, steps...) }
}

func archiveCard(actor, id int64) postgres.Step {
	return postgres.Statement((*dbgen.Queries).CardArchive, dbgen.CardArchiveParams{Actor: actor, CardIDs: []int64{id}})
}

func loadCard(user, id int64, into *dbgen.CardGetEachRow) postgres.Step {
	read := func(ctx context.Context, q *dbgen.Queries, ids []int64) (map[int64]dbgen.CardGetEachRow, error) {
		rows, err := q.CardGetEach(ctx, dbgen.CardGetEachParams{CardIDs: ids, UserIDs: []int64{user}})
		cards := map[int64]dbgen.CardGetEachRow{}
		for _, row := range rows {
			cards[row.CardSummary.ID] = row
		}
		return cards, err
	}
	return (&postgres.Loader[int64, dbgen.CardGetEachRow]{Read: read}).Load(&id, into)
}

func statusesOf(outcomes []error) (statuses []int) {
	for _, err := range outcomes {
		refusal, _ := postgres.Explain(err)
		if err == nil {
			refusal.Status = http.StatusOK
		}
		statuses = append(statuses, refusal.Status)
	}
	return statuses
}

func TestACardIsReadAsItsBatchLeftIt(t *testing.T) {
	for name, other := range map[string]postgres.Command{"all accepted": createCard("c"), "one refused": createCard(" ")} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sql.Exec("SELECT create_card(1, 1, 'parent'), create_card(1, 1, 'child'), create_card(1, 1, 'other child')")
			f.sql.Exec("UPDATE cards SET parent_id = 1 WHERE id > 1")
			var parent dbgen.CardGetEachRow

			outcomes := f.queue(
				f.exec(firstBoard, loadCard(1, 1, &parent)),
				f.exec(firstBoard, postgres.Statement((*dbgen.Queries).TreeDetachChild, dbgen.TreeDetachChildParams{Actor: 1, ParentID: 1, CardID: 2})),
				f.exec(firstBoard, other))

			testkit.Check(t, errors.Join(outcomes[:2]...))
			testkit.Equal(t, "children in the first write's reply", parent.CardSummary.ChildCount, 1)
		})
	}
}

func TestAWriteIsAnsweredThoughALaterOneRemovesItsWriter(t *testing.T) {
	f := newFixture(t)
	f.sql.Exec(`SELECT create_card(1, 1, 'a'), create_user('b@example.com', 'Editor', '', false);
		INSERT INTO members VALUES (1, 2, 'editor')`)
	var card dbgen.CardGetEachRow

	outcomes := f.queue(
		f.exec(firstBoard, archiveCard(2, 1), loadCard(2, 1, &card)),
		f.exec(firstBoard, postgres.Statement((*dbgen.Queries).MemberRemove, dbgen.MemberRemoveParams{Actor: 1, BoardID: 1, UserID: 2})))

	testkit.Check(t, errors.Join(outcomes...))
	testkit.Equal(t, "archived in the reply", card.CardSummary.ArchivedAt != nil, true)
}

func TestNothingSharesACommitAfterALastWrite(t *testing.T) {
	f := newFixture(t)
	before := testkit.Value[int](f.sql, "SELECT rev FROM boards WHERE id = 1")

	testkit.Check(t, errors.Join(f.queue(
		f.exec(firstBoard, createCard("a")),
		f.exec(postgres.Touches{Actor: 1, Last: true}.And("boards", 1), createCard("b")),
		f.exec(firstBoard, createCard("c")))...))
	testkit.Equal(t, "commits", testkit.Value[int](f.sql, "SELECT rev FROM boards WHERE id = 1"), before+2)
}

func TestAStatementsRefusalGoesToItsOwnWrite(t *testing.T) {
	f := newFixture(t)
	f.sql.Exec("SELECT create_card(1, 1, 'a') FROM generate_series(1, 2)")
	var fail postgres.Command = func(context.Context, *dbgen.Queries) error { return errors.ErrUnsupported }
	refusedThenFailing := []postgres.Step{archiveCard(1, 404), fail}

	testkit.Equal(t, "alone", statusesOf(f.queue(f.exec(firstBoard, refusedThenFailing...))), []int{404})
	testkit.Equal(t, "in a batch", statusesOf(f.queue(
		f.exec(firstBoard, archiveCard(1, 1)),
		f.exec(firstBoard, archiveCard(1, 404)),
		f.exec(firstBoard, createCard("sends the two before it")),
		f.exec(firstBoard, refusedThenFailing...),
		f.exec(firstBoard, archiveCard(1, 2)),
	)), []int{200, 404, 200, 404, 200})
	testkit.Equal(t, "live cards", testkit.Column[string](f.sql, "SELECT title FROM cards WHERE archived_at IS NULL"),
		[]string{"sends the two before it"})
	testkit.Equal(t, "locks held", f.boardLocks(), 0)
}

func TestAWriteThatHidesAnErrorIsNotAcknowledged(t *testing.T) {
	f := newFixture(t)
	err := <-f.start(firstBoard, func(ctx context.Context, q *dbgen.Queries) error {
		_, _ = createCard("a")(ctx, q), createCard(" ")(ctx, q)
		return nil
	})
	testkit.Equal(t, "failed", err != nil, true)
	testkit.Equal(t, "locks held", f.boardLocks(), 0)
}

func TestAQueryInACommandHasRunWhenItReturns(t *testing.T) {
	f := newFixture(t)
	var seen error
	err := <-f.start(firstBoard, func(ctx context.Context, q *dbgen.Queries) error {
		seen = q.CardArchive(ctx, dbgen.CardArchiveParams{Actor: 1, CardIDs: []int64{404}})
		return seen
	})
	testkit.Equal(t, "the query's outcome, and the write's", statusesOf([]error{seen, err}), []int{404, 404})
}

func TestSQLCanTellTheWritesOfABatchApart(t *testing.T) {
	for title, want := range map[string][]string{"b": {"", "2", "3"}, " ": {"", "3"}} {
		t.Run("second is "+title, func(t *testing.T) {
			f := newFixture(t)
			f.sql.Exec("ALTER TABLE cards ADD command text DEFAULT coalesce(current_setting('laneway.command', true), '')")
			f.queue(f.exec(firstBoard, createCard("a")), f.exec(firstBoard, createCard(title)), f.exec(firstBoard, createCard("c")))
			testkit.Equal(t, "numbers", testkit.Column[string](f.sql, "SELECT command FROM cards ORDER BY id"), want)
		})
	}
}

func TestAWriteThatNamesNoBoardStillLocksThoseItChanges(t *testing.T) {
	f := newFixture(t)
	locks := 0
	testkit.Check(t, <-f.start(postgres.Touches{}, func(ctx context.Context, q *dbgen.Queries) error {
		err := createCard("a")(ctx, q)
		locks = f.boardLocks()
		return err
	}))
	testkit.Equal(t, "boards locked", locks, 1)
}

func cardIn(columnID int64, title string) dbgen.CardCreateParams {
	return dbgen.CardCreateParams{Actor: 1, Cards: fmt.Appendf(nil, `[{"column_id": %d, "title": %q}]`, columnID, title)}
}
