package postgres_test

import (
	"context"
	"errors"
	"testing"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func briefOn(column int64) postgres.Touches {
	return postgres.Touches{Actor: 1, Brief: true}.And("columns", column)
}

func addCard(column int64, title string) postgres.Command {
	return func(ctx context.Context, q *dbgen.Queries) error {
		_, err := q.CardCreate(ctx, cardIn(column, title))
		return err
	}
}

// together repeats a shared commit that timed out, as one can on a slow machine.
func (f fixture) together(commands map[int64]postgres.Command) (outcomes map[int64]error) {
	testkit.Eventually(f, "the commit is shared", func() bool {
		outcomes = f.db.CommitTogether(f.Context(), commands)
		return !errors.Is(outcomes[1], postgres.ErrUnshared)
	})
	return outcomes
}

func TestBoardsShareACommitButNotAFate(t *testing.T) {
	f := newFixture(t)
	outcomes := f.together(map[int64]postgres.Command{1: addCard(1, "a"), 2: addCard(2, "b")})
	testkit.Check(t, errors.Join(outcomes[1], outcomes[2]))
	testkit.Equal(t, "cards and commits", testkit.Value[[]int](f.sql, "SELECT ARRAY[count(*), count(DISTINCT xmin::text)] FROM cards"), []int{2, 1})

	outcomes = f.together(map[int64]postgres.Command{1: addCard(1, "c"), 2: addCard(2, " ")})
	testkit.Check(t, outcomes[1])
	refusal, _ := postgres.Explain(outcomes[2])
	testkit.Equal(t, "refusal", refusal.Code, "invalid")
	testkit.Equal(t, "cards", testkit.Column[string](f.sql, "SELECT title FROM cards ORDER BY title"), []string{"a", "b", "c"})
}

func TestTroubleOnOneBoardEndsTheSharingAndFailsNoWrite(t *testing.T) {
	for name, trouble := range map[string]string{
		"it is locked":      "SELECT lock_boards('{2}')",
		"its row is locked": "BEGIN; SELECT FROM boards WHERE id = 2 FOR UPDATE",
		"it fails at commit": `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
			CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON cards INITIALLY DEFERRED FOR EACH ROW WHEN (NEW.board_id = 2) EXECUTE FUNCTION fail()`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.connect(trouble)
			for board, outcome := range f.db.CommitTogether(t.Context(), map[int64]postgres.Command{1: addCard(1, "a"), 2: addCard(2, "b")}) {
				if !errors.Is(outcome, postgres.ErrUnshared) {
					t.Errorf("the write to board %d ended with %v", board, outcome)
				}
			}
			testkit.Equal(t, "cards", testkit.Value[int](f.sql, "SELECT count(*) FROM cards"), 0)
		})
	}
}

func TestABriefWriteThatStallsHoldsUpNoOtherBoard(t *testing.T) {
	f := newFixture(t)
	release := f.sql.HoldNewCards()
	stalled := f.start(briefOn(1), addCard(1, "a"))
	f.sql.AwaitHeld()

	nothing := func(context.Context, *dbgen.Queries) error { return nil }
	for range 3 {
		testkit.Check(t, <-f.start(briefOn(2), nothing))
	}
	release()
	testkit.Check(t, <-stalled)
}

func TestABriefWriteWaitsForALockedBoardInItsOwnQueue(t *testing.T) {
	f := newFixture(t)
	holder := f.connect("SELECT lock_boards('{1}')")
	waiting := f.start(briefOn(1), addCard(1, "a"))
	testkit.Check(t, <-f.start(briefOn(2), addCard(2, "b")))

	testkit.Check(t, holder.Close(t.Context()))
	testkit.Check(t, <-waiting)
	testkit.Equal(t, "cards", testkit.Column[string](f.sql, "SELECT title FROM cards ORDER BY id"), []string{"b", "a"})
}

func TestALookupAnswersEachCallerFromAQueryThatBeganAfterTheyAsked(t *testing.T) {
	t.Parallel()
	began, proceed := make(chan []int), make(chan int)
	lookup := postgres.NewLookup(new(postgres.DB), func(_ context.Context, _ *dbgen.Queries, keys []int) (map[int]int, error) {
		began <- keys
		version, values := <-proceed, map[int]int{}
		for i, key := range keys {
			values[i] = key + version
		}
		return values, nil
	})
	get := func(key int) <-chan int {
		answer := make(chan int, 1)
		go func() {
			value, _ := lookup.Get(t.Context(), key)
			answer <- value
		}()
		return answer
	}

	first := get(1)
	<-began
	second := get(1)
	<-began // although the first query has not ended
	proceed <- 10
	proceed <- 20
	testkit.Equal(t, "answers", <-first+<-second, 11+21)
}
