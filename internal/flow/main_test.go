package flow_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

const usualColumns = "Backlog:todo Doing:doing Review:doing Done:done Released:done Dropped:dropped"

// A pastBoard is a board whose history a test writes.
type pastBoard struct {
	testkit.Board

	t       *testing.T
	app     *testkit.Instance
	owner   *testkit.Client
	columns map[string]int64
	// dayZero is the noon from which histories count their days.
	dayZero time.Time
}

// startBoard's days are those of March 2025.
func startBoard(t *testing.T) *pastBoard {
	t.Helper()
	return startBoardWith(t, testkit.Start)
}

func startBoardWith(t *testing.T, start func(testing.TB, ...testkit.Option) *testkit.Instance) *pastBoard {
	t.Helper()
	t.Parallel()
	app := start(t)
	t.Cleanup(app.SQL.CheckInvariants)
	return newBoard(t, app, app.User("Owner"), usualColumns)
}

func newBoard(t *testing.T, app *testkit.Instance, owner *testkit.Client, columns string) *pastBoard {
	t.Helper()
	b := &pastBoard{t: t, app: app, owner: owner, columns: map[string]int64{}, dayZero: time.Date(2025, time.March, 0, 12, 0, 0, 0, time.UTC)}
	b.Board.Board = testkit.Call[api.Board](owner, "POST /boards", JSON{"name": "Board", "columns": api.Map(strings.Fields(columns), func(column string) JSON {
		name, kind, _ := strings.Cut(column, ":")
		return JSON{"name": name, "kind": kind}
	})})
	for _, column := range b.Columns {
		b.columns[column.Name] = column.ID
	}
	return b
}

// endingToday makes day 0 today, in a time zone where it is about noon, so that no test runs across midnight.
func (b *pastBoard) endingToday() *pastBoard {
	zone := fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)
	b.owner.Do(fmt.Sprintf("PATCH /boards/%d", b.ID), JSON{"time_zone": zone}).OK()
	b.dayZero = time.Now().UTC().Add(-time.Minute)
	return b
}

// date is for a board that ends today.
func (b *pastBoard) date(day int) string {
	return b.dayZero.Add(time.Duration(12-b.dayZero.Hour())*time.Hour).AddDate(0, 0, day).Format(time.DateOnly)
}

type step struct {
	column  string
	at      time.Time
	missing bool
}

// card takes a history such as "Doing 2, Done 4". A ? before a column says that history is missing there.
func (b *pastBoard) card(history string) int64 {
	b.t.Helper()
	return b.cardWith(history, api.Map(strings.Split(history, ", "), func(text string) (s step) {
		var day int
		text, s.missing = strings.CutPrefix(text, "?")
		_, err := fmt.Sscan(text, &s.column, &day)
		testkit.Check(b.t, err)
		s.at = b.dayZero.AddDate(0, 0, day)
		return s
	})...)
}

func (b *pastBoard) cardWith(title string, steps ...step) (id int64) {
	b.t.Helper()
	ctx := b.t.Context()
	testkit.Check(b.t, pgx.BeginFunc(ctx, b.app.SQL.Pool, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, "INSERT INTO cards (board_id, number, title, created_at) VALUES ($1, next_card_number($1), $2, $3) RETURNING id",
			b.ID, title, steps[0].at).Scan(&id)
		for i := 0; err == nil && i < len(steps); i++ {
			var left *time.Time
			if i+1 < len(steps) {
				left = &steps[i+1].at
			}
			_, err = tx.Exec(ctx, `INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, history_missing)
				VALUES ($1, $2, $3::bigint, $3::bigint << 20, $4, $5, $6)`, b.ID, b.columns[steps[i].column], id, steps[i].at, left, steps[i].missing)
		}
		return err
	}))
	return id
}

// finishIn adds a card for each of the cycle times, all finished on the same day.
func (b *pastBoard) finishIn(day int, cycleDays ...int) []int64 {
	b.t.Helper()
	return api.Map(cycleDays, func(days int) int64 { return b.card(fmt.Sprintf("Doing %d, Done %d", day-days+1, day)) })
}

// finishMany adds cards with one cycle time, all finished on the same day. Every other one was archived a day later.
func (b *pastBoard) finishMany(sql testkit.SQL, cards, day, cycleDays int) {
	sql.Exec(`
		WITH added AS (
			INSERT INTO cards (board_id, number, title, created_at, archived_at)
			SELECT $1, next_card_number($1), 'Card', $3, CASE WHEN n % 2 = 0 THEN $4::timestamptz + interval '1 day' END FROM generate_series(1, $2) AS n
			RETURNING id, archived_at
		)
		INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at, command, updated_at)
		SELECT $1, column_id, id, id << 20, entered_at, left_at, 0, entered_at
		FROM added, LATERAL (VALUES ($5::bigint, $3::timestamptz, $4::timestamptz), ($6, $4, archived_at)) AS v (column_id, entered_at, left_at)`,
		b.ID, cards, b.dayZero.AddDate(0, 0, day-cycleDays+1), b.dayZero.AddDate(0, 0, day), b.columns["Doing"], b.columns["Done"])
}

// rows returns the board's rows of a view, each with its values between spaces, and - for null.
func (b *pastBoard) rows(view, values, rest string) []string {
	b.t.Helper()
	return testkit.Column[string](b.app.SQL, fmt.Sprintf(`
		SELECT (SELECT string_agg(coalesce(value, '-'), ' ') FROM json_each_text(fields))
		FROM (SELECT to_json(ROW(%s)) AS fields FROM analytics.%s WHERE board_id = %d %s) chosen`, values, view, b.ID, rest))
}

func (b *pastBoard) expect(view, values, rest string, want ...string) {
	b.t.Helper()
	testkit.Equal(b.t, view+": "+values, b.rows(view, values, rest), want)
}

func (b *pastBoard) do(route string, id int64, body any) {
	b.t.Helper()
	b.owner.Do(fmt.Sprintf(route, id), body).OK()
}
