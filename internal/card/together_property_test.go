package card_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

// What moves leave behind, but for positions, which may differ while the order is the same.
const outcomeOfMoves = `
	SELECT format('%s in %s', array_agg(card_id ORDER BY position, card_id), column_id) FROM memberships WHERE left_at IS NULL GROUP BY column_id
	UNION ALL SELECT format('%s in %s', card_count, id) FROM counted_columns
	UNION ALL SELECT format('%s: %s%% done, %s blockers', id, progress, open_blockers) FROM card_summaries
	UNION ALL SELECT format('%s %s of %s by %s in command %s', type, field, card_id, actor_id, command) FROM card_events
	          WHERE rev > committed_revision(board_id) AND field NOT IN ('derived', 'spacing')
	ORDER BY 1`

type askedMoves struct {
	actors, cards, columns, anchors []int64
	sides                           []string
}

func (m askedMoves) arguments() []any { return []any{m.actors, m.cards, m.columns, m.sides, m.anchors} }

// randomMoves sets up a board with trees, a blocker, a hard limit and a crowded stretch. The function that it returns
// gives up to so many moves of different cards, by people of all roles. Anchors come from few cards, so that drops share gaps.
func randomMoves(t *testing.T) (*testkit.Instance, func(most int) askedMoves) {
	t.Helper()
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.NewBoard("Other")
	editor, viewer := owner.Add(board, app.User("Editor"), "editor"), owner.Add(board, app.User("Viewer"), "viewer")
	cards := slices.Concat(owner.NewCards(board.Todo, slices.Repeat([]string{"Card"}, 30)...), owner.NewCards(other.Todo, "Far", "Farther"))
	app.SQL.Exec("UPDATE columns SET wip_limit = 5, wip_mode = 'hard' WHERE id = $1", board.Doing)
	app.SQL.Exec("SELECT set_parent($1, ($2::bigint[])[n], ($2::bigint[])[CASE WHEN n < 7 THEN 31 WHEN n < 9 THEN 1 ELSE 2 END]) FROM generate_series(1, 9) n", owner.ID, cards)
	app.SQL.Exec("SELECT link_cards($1, $2, 'blocked_by', $3), archive_card($1, $4)", owner.ID, cards[10], cards[11], cards[12])
	app.SQL.Exec("UPDATE memberships SET position = card_id WHERE card_id = ANY ($1)", cards[13:20]) // no room between these

	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...int64) int64 { return from[random.IntN(len(from))] }
	return app, func(most int) (m askedMoves) {
		anchors := []int64{pick(cards...), pick(cards...)}
		for _, i := range random.Perm(len(cards))[:2+random.IntN(most-1)] {
			side, anchor := []string{"", "before", "after"}[random.IntN(3)], int64(0)
			column := pick(board.Todo, board.Todo, board.Doing, board.Done, board.Done, board.Done, board.Done, other.Todo)
			if side != "" {
				anchor = pick(anchors...)
				if random.IntN(5) > 0 {
					column = testkit.Value[int64](app.SQL, "SELECT column_id FROM card_summaries WHERE id = $1", anchor)
				}
			}
			actor := pick(owner.ID, owner.ID, editor.ID, editor.ID, editor.ID, editor.ID, viewer.ID)
			m.actors, m.cards, m.columns = append(m.actors, actor), append(m.cards, cards[i]), append(m.columns, column)
			m.sides, m.anchors = append(m.sides, side), append(m.anchors, anchor)
		}
		return m
	}
}

func TestMovesMadeTogetherDoWhatTheyWouldOneByOne(t *testing.T) {
	app, next := randomMoves(t)
	simple, refused := 0, map[string]bool{}
	for round := range 120 {
		m := next(9)
		first := testkit.Column[int64](app.SQL, "SELECT card_id FROM simple_moves($1, $2, $3, $4, $5)", m.arguments()...)
		want := outcomeOf(t, app, m.oneByOne(t, first), pgx.Tx.Rollback)
		got := outcomeOf(t, app, m.together(t, refused), pgx.Tx.Commit)
		testkit.Equal(t, fmt.Sprintf("round %d, %+v", round, m), got, want)
		simple += len(first)
	}
	app.SQL.CheckInvariants()
	testkit.Equal(t, "many moves were simple", simple > 100, true)
	testkit.Equal(t, "refusals", refused, map[string]bool{"": true, "archived": true, "forbidden": true, "not_found": true, "stale_anchor": true, "wip_limit": true})
}

func TestAListOfMovesMadeAtOnceDoesWhatItWouldInOrder(t *testing.T) {
	app, next := randomMoves(t)
	atOnce := 0
	for round := range 120 {
		m := next(4)
		var moves []map[string]int64
		for i, card := range m.cards {
			moves = append(moves, map[string]int64{"card_id": card, "column_id": m.columns[i], m.sides[i] + "_id": m.anchors[i]})
		}
		if round%10 == 0 {
			moves = append(moves, map[string]int64{"card_id": m.cards[0], "column_id": m.columns[1]})
		}
		made := false
		tryAtOnce := func(tx pgx.Tx) []error {
			return []error{tx.QueryRow(t.Context(), "SELECT move_all_at_once($1, $2)", m.actors[0], moves).Scan(&made)}
		}
		inOrder := func(tx pgx.Tx) []error {
			_, err := tx.Exec(t.Context(), "SELECT apply_move($1, move, false) FROM jsonb_array_elements($2) AS move", m.actors[0], moves)
			return []error{err}
		}
		if got := outcomeOf(t, app, tryAtOnce, pgx.Tx.Rollback); made {
			testkit.Equal(t, fmt.Sprintf("round %d, %v", round, moves), got, outcomeOf(t, app, inOrder, pgx.Tx.Commit))
			atOnce++
		}
	}
	testkit.Equal(t, "many lists were made at once", atOnce > 10, true)
}

func (m askedMoves) together(t *testing.T, refused map[string]bool) func(pgx.Tx) []error {
	return func(tx pgx.Tx) []error {
		var list []byte
		testkit.Check(t, tx.QueryRow(t.Context(), "SELECT move_together($1, $2, $3, $4, $5)", m.arguments()...).Scan(&list))
		refusals, err := postgres.Caught(list)
		testkit.Check(t, err)
		for _, refusal := range refusals {
			explained, _ := postgres.Explain(refusal)
			refused[explained.Code] = true
		}
		return refusals
	}
}

// oneByOne moves these cards first, and then the rest.
func (m askedMoves) oneByOne(t *testing.T, first []int64) func(pgx.Tx) []error {
	rest := slices.DeleteFunc(slices.Clone(m.cards), func(id int64) bool { return slices.Contains(first, id) })
	return func(tx pgx.Tx) []error {
		refusals := make([]error, len(m.cards))
		for command, id := range slices.Concat(first, rest) {
			i := slices.Index(m.cards, id)
			anchors := map[string]*int64{m.sides[i]: &m.anchors[i]}
			refusals[i] = pgx.BeginFunc(t.Context(), tx, func(savepoint pgx.Tx) error {
				_, err := savepoint.Exec(t.Context(), "SELECT set_config('laneway.command', $1, true), move_card($2, $3, $4, $5, $6)",
					fmt.Sprint(command), m.actors[i], id, m.columns[i], anchors["before"], anchors["after"])
				return err
			})
		}
		return refusals
	}
}

func outcomeOf(t *testing.T, app *testkit.Instance, move func(pgx.Tx) []error, end func(pgx.Tx, context.Context) error) []string {
	t.Helper()
	tx, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer func() { testkit.Check(t, end(tx, t.Context())) }()
	refusals := move(tx)
	rows, _ := tx.Query(t.Context(), outcomeOfMoves)
	outcome, err := pgx.CollectRows(rows, pgx.RowTo[string])
	testkit.Check(t, err)
	for i, refusal := range refusals {
		if explained, _ := postgres.Explain(refusal); refusal != nil {
			outcome = append(outcome, fmt.Sprintf("move %d: %+v", i, explained))
		}
	}
	return outcome
}
