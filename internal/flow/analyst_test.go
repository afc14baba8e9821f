package flow_test

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func openDB(t *testing.T, url string) *postgres.DB {
	t.Helper()
	db, err := postgres.OpenLazily(t.Context(), url)
	testkit.Check(t, err)
	t.Cleanup(db.Close)
	return db
}

func urlAs(t *testing.T, databaseURL, login, password string) string {
	t.Helper()
	address, err := url.Parse(databaseURL)
	testkit.Check(t, err)
	address.User = url.UserPassword(login, password)
	return address.String()
}

// analyst returns a single session. Roles belong to the whole cluster, so each test needs its own login.
func (b *pastBoard) analyst(login string, user *testkit.Client) testkit.SQL {
	b.t.Helper()
	password, forAdmin, err := flow.AddAnalyst(b.t.Context(), openDB(b.t, b.app.DatabaseURL), login, user.Email)
	testkit.Check(b.t, err)
	testkit.Equal(b.t, "SQL for an administrator", forAdmin, "")
	return testkit.Connect(b.t, urlAs(b.t, b.app.DatabaseURL, login, password)+"&pool_max_conns=1")
}

func views(sql testkit.SQL) []string {
	return testkit.Column[string](sql, "SELECT 'analytics.' || viewname FROM pg_views WHERE schemaname = 'analytics'")
}

// fill gives the board a row in every view.
func (b *pastBoard) fill() *pastBoard {
	parent, card := b.endingToday().finishIn(-1, 2)[0], b.card("Review -2, Doing -1")
	_, field := b.owner.NewField(b.Board, "Customer", "text")
	b.owner.Edit(card, JSON{"parent_id": parent, "blocked": true, "blocked_reason": "Legal", "priority": "high", "fields": JSON{field: "Acme"}})
	b.owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", card, parent), nil).OK()
	b.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card, b.owner.NewLabel(b.Board, "Bug")), nil).OK()
	team := testkit.Call[struct{ ID int64 }](b.owner, "POST /teams", JSON{"name": fmt.Sprint("Team ", b.ID)})
	b.owner.Do(fmt.Sprintf("PUT /boards/%d/teams/%d", b.ID, team.ID), JSON{"role": "viewer"}).OK()
	return b
}

func TestAnalystFollowsTheUsersBoards(t *testing.T) {
	first := startBoard(t).fill()
	second := newBoard(t, first.app, first.owner, usualColumns).fill()
	user := first.owner.Add(first.Board, first.app.User("Viewer"), "viewer")
	analyst := first.analyst("follower", user)
	sees := func(sql testkit.SQL, boards ...int64) {
		t.Helper()
		for _, view := range views(sql) {
			testkit.Equal(t, "boards in "+view, testkit.Column[int64](sql, "SELECT DISTINCT board_id FROM "+view+" ORDER BY 1"), boards)
		}
	}
	testkit.Equal(t, "views", len(views(analyst)), 22)
	sees(first.app.SQL, first.ID, second.ID)
	sees(analyst, first.ID)

	first.owner.Add(second.Board, user, "viewer")
	first.owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", first.ID, user.ID), nil).OK()
	sees(analyst, second.ID)
	first.app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", user.ID)
	sees(analyst)
	first.app.SQL.Exec("UPDATE users SET deactivated_at = NULL")

	// Something that it owns keeps the role from being dropped, but not from losing its boards.
	analyst.Exec("SET default_transaction_read_only = off")
	analyst.Exec("SELECT lo_create(0)")
	sees(analyst, second.ID)
	forAdmin, err := flow.RemoveAnalyst(t.Context(), openDB(t, first.app.DatabaseURL), "follower")
	testkit.Check(t, err)
	testkit.Equal(t, "SQL for an administrator", forAdmin, "DROP OWNED BY \"follower\";\nDROP ROLE \"follower\";")
	sees(analyst)
}

func TestAnalystHasTheViewsAndNothingElse(t *testing.T) {
	b := startBoard(t).fill()
	analyst := b.analyst("confined", b.owner)
	testkit.Equal(t, "defaults", testkit.Value[string](analyst,
		"SELECT current_setting('statement_timeout') || ' ' || current_setting('transaction_read_only')"), "30s on")
	analyst.Exec("SET default_transaction_read_only = off")
	b.app.SQL.Exec("ANALYZE")

	refused := testkit.Column[string](b.app.SQL, `
		SELECT format('SELECT FROM %s.%I', relnamespace::regnamespace, relname) FROM pg_class
		WHERE relnamespace IN ('public'::regnamespace, 'analytics_keys'::regnamespace) AND relkind IN ('r', 'v')`)
	for _, sql := range append(refused,
		"SELECT public.create_board(1, 'Mine')", "SET ROLE laneway", "CREATE TABLE analytics.mine ()", "CREATE TABLE public.mine ()",
		"INSERT INTO public.analysts VALUES ('confined', 1)", "CREATE ROLE another",
	) {
		_, err := analyst.Pool.Exec(t.Context(), sql)
		if pgErr, ok := errors.AsType[*pgconn.PgError](err); !ok || pgErr.Code != "42501" {
			t.Errorf("%s gave %v, want a lack of privilege", sql, err)
		}
	}
	testkit.Equal(t, "statistics", testkit.Column[string](analyst, "SELECT tablename::text FROM pg_stats WHERE schemaname IN ('public', 'analytics_keys')"), nil)
}

func TestAnalystsFiltersNeverMeetAHiddenRow(t *testing.T) {
	visible := startBoardWith(t, testkit.StartFresh).fill()
	hidden := newBoard(t, visible.app, visible.app.User("Stranger"), usualColumns).fill()
	visible.app.SQL.Exec(fmt.Sprintf(`
		UPDATE boards SET name = 'Secret' WHERE id = %[1]d; UPDATE columns SET name = 'Secret' WHERE board_id = %[1]d;
		UPDATE cards SET title = 'Secret', description = 'Secret', old_key = 'Secret', created_by = %[2]d WHERE board_id = %[1]d;
		UPDATE cards SET blocked_reason = 'Secret' WHERE board_id = %[1]d AND blocked;
		UPDATE cards SET field_values = jsonb_build_object(f.id, 'Secret') FROM custom_fields f WHERE f.board_id = %[1]d AND cards.board_id = %[1]d;
		UPDATE custom_fields SET name = 'Secret' WHERE board_id = %[1]d; UPDATE labels SET name = 'Secret' WHERE board_id = %[1]d;
		UPDATE teams SET name = 'Secret' WHERE id IN (SELECT team_id FROM team_grants WHERE board_id = %[1]d);
		UPDATE users SET name = 'Secret' WHERE id = %[2]d; UPDATE changes SET old_value = 'Secret' WHERE board_id = %[1]d AND field = 'title';
		ANALYZE`, hidden.ID, hidden.owner.ID))
	const tell = `CREATE FUNCTION pg_temp.tell(_text text) RETURNS boolean LANGUAGE plpgsql COST 0.0001 AS $$
		BEGIN IF _text LIKE '%Secret%' THEN RAISE 'saw %', _text; END IF; RETURN true; END $$`
	analyst := visible.analyst("curious", visible.owner)
	analyst.Exec("SET default_transaction_read_only = off")
	analyst.Exec(tell)
	owner := testkit.Connect(t, visible.app.DatabaseURL+"&pool_max_conns=1")
	owner.Exec(tell)

	texts := testkit.Column[[]string](analyst, `
		SELECT ARRAY[table_name, column_name]::text[] FROM information_schema.columns
		WHERE table_schema = 'analytics' AND column_name ~ '(name|title|value|reason|description|old_key)$' AND data_type = 'text'`)
	testkit.Equal(t, "text columns", len(texts), 55)
	for _, planner := range []string{"SET enable_nestloop = on", "SET enable_nestloop = off; SET enable_indexscan = off"} {
		analyst.Exec(planner)
		for _, text := range texts {
			from := fmt.Sprintf("SELECT count(*) FROM analytics.%s WHERE ", text[0])
			analyst.Exec(from + "pg_temp.tell(" + text[1] + ")")
			if _, err := owner.Pool.Exec(t.Context(), from+"pg_temp.tell("+text[1]+")"); err == nil {
				t.Errorf("%v shows no secret even to the owner", text)
			}

			// PostgreSQL moves a plain comparison inside a barrier, where EXPLAIN counts the rows that pass it.
			plan := func(value string) string {
				lines := testkit.Column[string](analyst, "EXPLAIN (ANALYZE, BUFFERS OFF, TIMING off, SUMMARY off) "+from+text[1]+" = '"+value+"'")
				return strings.ReplaceAll(strings.Join(lines, "\n"), value, "")
			}
			testkit.Equal(t, fmt.Sprint("plan for a right guess at ", text), plan("Secret"), plan("Sedret"))
		}
	}
}

func TestAnalystsFiltersNeverMeetAHiddenID(t *testing.T) {
	visible := startBoardWith(t, testkit.StartFresh).fill()
	hidden := newBoard(t, visible.app, visible.app.User("Stranger"), usualColumns).fill()
	other := hidden.owner.NewBoard("Other")
	secrets := map[string]int64{"board_id": hidden.ID, "card_id": hidden.card("Doing -1")}
	visible.app.SQL.Exec("ANALYZE")
	analyst, owner := visible.analyst("prying", visible.owner), testkit.Connect(t, visible.app.DatabaseURL+"&pool_max_conns=1")
	analyst.Exec("SET default_transaction_read_only = off")
	const tell = `CREATE FUNCTION pg_temp.tell(_id bigint, _secret bigint) RETURNS boolean LANGUAGE plpgsql COST 0.0001 AS $$
		BEGIN IF _id = _secret THEN RAISE 'saw %', _id; END IF; RETURN true; END $$`
	analyst.Exec(tell)
	owner.Exec(tell)

	ids := testkit.Column[[]string](analyst, `
		SELECT ARRAY[table_name, column_name]::text[] FROM information_schema.columns
		WHERE table_schema = 'analytics' AND column_name IN ('board_id', 'card_id')`)
	testkit.Equal(t, "columns of ids", len(ids), 34)
	for _, planner := range []string{"SET enable_seqscan = off", "SET enable_seqscan = on; SET enable_indexscan = off; SET enable_bitmapscan = off"} {
		analyst.Exec(planner)
		for _, id := range ids {
			for _, filter := range []string{"pg_temp.tell(%s, %d)", "1 / (%s - %d) < 2", "(nullif(%s, %d) IS NULL OR NULL)::text::integer IS NULL"} {
				query := "SELECT count(*) FROM analytics." + id[0] + " WHERE " + fmt.Sprintf(filter, id[1], secrets[id[1]])
				analyst.Exec(query)
				if id[0] != "visits" {
					continue
				}
				if _, err := owner.Pool.Exec(t.Context(), query); err == nil {
					t.Errorf("%s meets no secret even for the owner", query)
				}
			}
		}

		// A plain comparison runs before row security, so EXPLAIN must not count which cards a hidden board has.
		plan := func(boardID int64) string {
			return strings.Join(testkit.Column[string](analyst, fmt.Sprintf(
				"EXPLAIN (ANALYZE, BUFFERS OFF, TIMING off, SUMMARY off, COSTS off) SELECT FROM cards WHERE board_id = (SELECT %d) AND card_id = %d", boardID, secrets["card_id"])), "\n")
		}
		testkit.Equal(t, "plan for a right guess at a card's board", plan(hidden.ID), plan(other.ID))
	}
}

func TestAddingAndRemovingSayWhatIsWrong(t *testing.T) {
	b := startBoard(t)
	db := openDB(t, b.app.DatabaseURL)
	b.analyst("taken", b.owner)
	for login, want := range map[string]string{
		"taken": "is an analyst already", "laneway": "already has a role", "postgres": "already has a role",
		`a"; DROP`: "a login is", "pg_mine": "a login is", "public": "a login is", strings.Repeat("a", 64): "a login is",
	} {
		_, _, err := flow.AddAnalyst(t.Context(), db, login, b.owner.Email)
		testkit.Equal(t, fmt.Sprint(login, " gave ", err), strings.Contains(fmt.Sprint(err), want), true)
	}
	_, _, err := flow.AddAnalyst(t.Context(), db, "orphan", "nobody@example.com")
	testkit.Equal(t, "unknown user", fmt.Sprint(err), "no active account has the email address nobody@example.com")
	_, err = flow.RemoveAnalyst(t.Context(), db, "laneway")
	testkit.Equal(t, "removing another role", fmt.Sprint(err), "there is no analyst named laneway")
	testkit.Equal(t, "analysts", testkit.Column[string](b.app.SQL, "SELECT login FROM analysts"), []string{"taken"})
}

func TestWithoutTheRightToCreateRolesAnAdministratorGetsSQL(t *testing.T) {
	t.Parallel()
	adminURL := testkit.EmptyDatabase(t, "")
	admin := testkit.Connect(t, adminURL)
	admin.Exec(fmt.Sprintf("CREATE ROLE modest LOGIN PASSWORD 'modest'; GRANT CREATE ON DATABASE %s TO modest; GRANT CREATE ON SCHEMA public TO modest",
		testkit.Value[string](admin, "SELECT current_database()")))
	modestURL := urlAs(t, adminURL, "modest", "modest")
	app := testkit.StartOn(t, modestURL)
	b := newBoard(t, app, app.User("Owner"), usualColumns).fill()
	testkit.Equal(t, "cards in the server's own charts", len(b.flow("").Finished), 1)

	password, forAdmin, err := flow.AddAnalyst(t.Context(), openDB(t, modestURL), "delegated", b.owner.Email)
	testkit.Check(t, err)
	testkit.Equal(t, "the SQL has the password", strings.Contains(forAdmin, password), false)
	admin.Exec(forAdmin)
	analyst, err := pgx.Connect(t.Context(), urlAs(t, adminURL, "delegated", password))
	testkit.Check(t, err)
	defer analyst.Close(context.Background())
	var cards int
	testkit.Check(t, analyst.QueryRow(t.Context(), "SELECT cards FROM cycle_time_summary").Scan(&cards))
	testkit.Equal(t, "the analyst's cards", cards, 1)
	testkit.Equal(t, "boards for the database's owner", testkit.Value[int](admin, "SELECT count(*) FROM analytics.boards"), 1)
}

func TestAHostThatRefusesHashedPasswordsGetsThePlainOne(t *testing.T) {
	app, owner, _ := testkit.StartWithBoard(t)
	// As Neon does, this refuses at the commit. It cannot see the password, so it refuses the first attempt.
	app.SQL.Exec(`
		CREATE SEQUENCE attempts;
		CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF nextval('attempts') = 1 THEN RAISE 'Neon only supports being given plaintext passwords'; END IF;
			RETURN NULL;
		END $$;
		CREATE CONSTRAINT TRIGGER refuse AFTER INSERT ON analysts INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse()`)

	password, _, err := flow.AddAnalyst(t.Context(), openDB(t, app.DatabaseURL), "hosted", owner.Email)
	testkit.Check(t, err)
	testkit.Equal(t, "boards", testkit.Value[int](testkit.Connect(t, urlAs(t, app.DatabaseURL, "hosted", password)), "SELECT count(*) FROM boards"), 1)
}
