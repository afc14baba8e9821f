package team_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/testkit"
)

// miscounted lists where members differs from the strongest of each person's grants, worked out from nothing.
const miscounted = `
	WITH recount AS (
		SELECT board_id, user_id, max(role) AS role FROM (
			SELECT board_id, user_id, direct_role FROM members WHERE direct_role IS NOT NULL
			UNION ALL
			SELECT board_id, user_id, role FROM team_grants JOIN team_members USING (team_id)
		) grants (board_id, user_id, role) GROUP BY 1, 2
	)
	SELECT format('on board %s, user %s has %L and not %L', board_id, user_id, m.role, r.role)
	FROM members m FULL JOIN recount r USING (board_id, user_id) WHERE m.role IS DISTINCT FROM r.role
	UNION ALL
	SELECT format('board %s counts %s members', id, member_count) FROM boards
	WHERE member_count <> (SELECT count(*) FROM members WHERE board_id = id)`

// A change is made as a request or typed in psql. Those with no request are only typed.
type change struct{ request, body, sql string }

var changes = []change{
	{"PUT /boards/{board}/members/{user}", `{"role":"{role}"}`,
		"INSERT INTO members VALUES ({board}, {user}, '{role}') ON CONFLICT (board_id, user_id) DO UPDATE SET direct_role = '{role}'"},
	{"DELETE /boards/{board}/members/{user}", "", "SELECT remove_member(1, {board}, {user})"},
	{"PUT /teams/{team}/members/{user}", "", "INSERT INTO team_members VALUES ({team}, {user})"},
	{"PUT /teams/{team}/members/{user}", "", "INSERT INTO team_members SELECT id, {user} FROM teams ON CONFLICT DO NOTHING"},
	{"DELETE /teams/{team}/members/{user}", "", "DELETE FROM team_members WHERE team_id = {team} AND user_id = {user}"},
	{"PUT /boards/{board}/teams/{team}", `{"role":"{role}"}`,
		"INSERT INTO team_grants VALUES ({board}, {team}, '{role}') ON CONFLICT (board_id, team_id) DO UPDATE SET role = '{role}'"},
	{"PUT /boards/{board}/teams/{team}", `{"role":"{role}"}`, "INSERT INTO team_grants SELECT id, {team}, '{role}' FROM boards ON CONFLICT DO NOTHING"},
	{"DELETE /boards/{board}/teams/{team}", "", "DELETE FROM team_grants WHERE board_id = {board} AND team_id = {team}"},
	{sql: "DELETE FROM members WHERE board_id = {board} AND user_id = {user}"},
	{sql: "UPDATE members SET role = '{role}' WHERE user_id = {user}"},
	{sql: "UPDATE team_members SET team_id = {team} WHERE user_id = {user} AND team_id = 1"},
	{sql: "UPDATE team_grants SET board_id = {board} WHERE team_id = {team} AND board_id = 1"},
	{sql: "DELETE FROM teams WHERE id = {team}; INSERT INTO teams (id, name, handle) OVERRIDING SYSTEM VALUE VALUES ({team}, 'Again', 'again{team}')"},
	{sql: `DELETE FROM boards WHERE id = {board}; INSERT INTO boards (id, name) OVERRIDING SYSTEM VALUE VALUES ({board}, 'Again');
		INSERT INTO members VALUES ({board}, 1, 'owner')`},
}

// pick fills in a change at random, from so few of each thing that changes often meet.
func pick(random *rand.Rand) change {
	c := changes[random.IntN(len(changes))]
	fill := strings.NewReplacer(
		"{board}", fmt.Sprint(1+random.IntN(2)), "{team}", fmt.Sprint(1+random.IntN(3)), "{user}", fmt.Sprint(2+random.IntN(3)),
		"{role}", []string{"viewer", "commenter", "editor"}[random.IntN(3)],
	).Replace
	if random.IntN(2) == 0 {
		c.request = ""
	}
	return change{fill(c.request), fill(c.body), fill(c.sql)}
}

// A change may be refused by a rule or a key, or lose a conflict.
var refusedStates = regexp.MustCompile(`^(LW001|LW018|23503|23505|40001|40P01|55P03)$`)

func TestEffectiveAccessEqualsARecount(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := app.Admin("Admin")
	app.SQL.Exec(`
		SELECT create_user(n || '@example.com', 'User', '', false), create_team(1, 'Team') FROM generate_series(1, 3) n;
		SELECT create_board(1, 'Board') FROM generate_series(1, 2)`)

	apply := func(c change, isolation pgx.TxIsoLevel) {
		if c.request != "" {
			if reply := admin.Do(c.request, []byte(c.body)); reply.Status != http.StatusNotFound && reply.Status != http.StatusConflict {
				reply.OK()
			}
			return
		}
		err := pgx.BeginTxFunc(t.Context(), app.SQL.Pool, pgx.TxOptions{IsoLevel: isolation}, func(tx pgx.Tx) error {
			_, err := tx.Exec(t.Context(), "SET LOCAL lock_timeout = '100ms';"+c.sql) // sooner than a deadlock would be found
			return err
		})
		if pgErr, ok := errors.AsType[*pgconn.PgError](err); err != nil && (!ok || !refusedStates.MatchString(pgErr.Code)) {
			t.Errorf("%s: %v", c.sql, err)
		}
	}

	random, throughTeams := rand.New(rand.NewPCG(16, 1)), 0
	for round := range 240 {
		together := []change{pick(random)}
		if round >= 120 {
			together = append(together, pick(random), pick(random), pick(random))
		}
		isolation := []pgx.TxIsoLevel{pgx.ReadCommitted, pgx.RepeatableRead, pgx.Serializable}[round%3]
		testkit.Concurrently(len(together), func(i int) bool { apply(together[i], isolation); return true })
		if wrong := testkit.Column[string](app.SQL, miscounted); len(wrong) > 0 {
			t.Fatalf("in round %d, after %q at %s: %s", round, together, isolation, wrong)
		}
		throughTeams += testkit.Value[int](app.SQL, "SELECT count(*) FROM members WHERE direct_role IS NULL")
	}
	testkit.Equal(t, "people were often there only through a team", throughTeams > 100, true)
}

// Each pair would miscount if the second change did not wait for the first and then see it.
func TestOverlappingChangesSeeEachOther(t *testing.T) {
	t.Parallel()
	sql := testkit.Start(t).SQL
	sql.Exec(`
		SELECT create_user(n || '@example.com', 'User', '', false) FROM generate_series(1, 2) n;
		SELECT create_board(1, 'Board'); SELECT create_team(1, 'Team') FROM generate_series(1, 2)`)
	const (
		join, share = "INSERT INTO team_members VALUES (1, 2);", "INSERT INTO team_grants VALUES (1, 1, 'editor');"
		another     = "INSERT INTO team_members VALUES (2, 2); INSERT INTO team_grants VALUES (1, 2, 'viewer');"
	)
	for _, pair := range []struct{ before, first, second string }{
		{"", join, share},
		{"", share, join},
		{share, join, "DELETE FROM team_grants"},
		{share, "DELETE FROM team_grants", join},
		{join + share + another, "DELETE FROM team_members WHERE team_id = 1 AND user_id = 2", "DELETE FROM team_members WHERE team_id = 2 AND user_id = 2"},
		{join + share, "SELECT set_member(1, 1, 2, 'viewer')", "DELETE FROM team_members WHERE user_id = 2"},
	} {
		for _, isolation := range []pgx.TxIsoLevel{pgx.ReadCommitted, pgx.RepeatableRead} {
			sql.Exec("DELETE FROM team_grants; DELETE FROM team_members WHERE user_id = 2; DELETE FROM members WHERE user_id = 2;" + pair.before)
			first, err := sql.Pool.Begin(t.Context())
			testkit.Check(t, err)
			_, err = first.Exec(t.Context(), pair.first)
			testkit.Check(t, err)
			second := make(chan error, 1)
			go func() {
				second <- pgx.BeginTxFunc(t.Context(), sql.Pool, pgx.TxOptions{IsoLevel: isolation}, func(tx pgx.Tx) error {
					_, err := tx.Exec(t.Context(), pair.second)
					return err
				})
			}()
			testkit.Eventually(t, "the second change waits or is done", func() bool {
				return len(second) > 0 || testkit.Value[bool](sql, "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'")
			})
			testkit.Check(t, first.Commit(t.Context()))

			if err := <-second; isolation == pgx.ReadCommitted {
				testkit.Check(t, err)
			}
			testkit.Equal(t, fmt.Sprint(pair, " at ", isolation), testkit.Column[string](sql, miscounted), nil)
		}
	}
}
