package backup_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

const (
	// PostgreSQL's manual advises a schema named after the role.
	ownSchema = "CREATE SCHEMA laneway"
	oddSchema = `CREATE SCHEMA "Our Boards"; DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET search_path = "Our Boards"', current_database()); END $$`
	// Supabase does this, and may leave it off the search path.
	extensionSchema = "CREATE SCHEMA extensions; CREATE EXTENSION pg_trgm WITH SCHEMA extensions"
)

func prepared(t *testing.T, setUp string) string {
	url := testkit.EmptyDatabase(t, "")
	execute(t, url, setUp)
	return url
}

func TestBackupsMoveBetweenLayouts(t *testing.T) {
	t.Parallel()
	for name, layouts := range map[string]struct{ from, to string }{
		"own schema to own schema":  {ownSchema, ownSchema},
		"odd schema to extensions":  {oddSchema, extensionSchema},
		"extensions to a plain one": {extensionSchema, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, target := prepared(t, layouts.from), prepared(t, layouts.to)
			_, err := postgres.Migrate(t.Context(), source)
			testkit.Check(t, err)
			execute(t, source, `
				SELECT create_user('owner@example.com', 'Owner', 'hash', true); SELECT create_board(1, 'Saved');
				INSERT INTO columns (board_id, name, position) VALUES (1, 'To do', 1); SELECT create_card(1, 1, 'Card')`)
			path := save(t, source)

			mustRestore(t, target, path, false)
			testkit.Equal(t, "cards, restored over themselves", mustRestore(t, target, path, true).Cards, 1)
			db, err := postgres.OpenLazily(t.Context(), target)
			testkit.Check(t, err)
			defer db.Close()
			boards, err := db.BoardList(t.Context(), 1)
			testkit.Check(t, err)
			testkit.Equal(t, "boards", len(boards), 1)
			testkit.Equal(t, "trigram indexes", value[int](t, target, trigramIndexes), value[int](t, source, trigramIndexes))
		})
	}
}

const trigramIndexes = "SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%gin_trgm_ops%'"

func TestDefaultPrivilegesGiveNothingAway(t *testing.T) {
	t.Parallel()
	other, trusted := newRoleName(), newRoleName()
	const generous = `
		ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO %[1]s;
		ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO %[1]s;
		ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON SEQUENCES TO %[1]s;
		ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON FUNCTIONS TO %[1]s, PUBLIC;`
	// What the other role may use, but for the analytics views and the extension's functions.
	open := fmt.Sprintf(`SELECT ARRAY(
		SELECT oid::regclass::text FROM pg_class
		WHERE relnamespace::regnamespace::text IN ('public', 'river', 'analytics_keys') AND relkind IN ('r', 'v', 'S') AND has_table_privilege('%[1]s', oid, 'SELECT, UPDATE')
		UNION ALL SELECT proname FROM pg_proc p WHERE pronamespace = 'public'::regnamespace AND has_function_privilege('%[1]s', oid, 'EXECUTE')
			AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e')
		UNION ALL SELECT nspname FROM pg_namespace WHERE has_schema_privilege('%[1]s', oid, 'CREATE') AND nspname !~ '^pg_')`, other)
	migrate := func(url string) {
		_, err := postgres.Migrate(t.Context(), url)
		testkit.Check(t, err)
	}

	url := prepared(t, fmt.Sprintf("CREATE ROLE %[1]s; CREATE ROLE %[2]s;"+generous+"CREATE TABLE invoices ()", other, trusted))
	migrate(url)
	testkit.Equal(t, "after installing", value[[]string](t, url, open), []string{"invoices"})

	// The first grant is as an earlier release left it.
	execute(t, url, fmt.Sprintf("GRANT ALL ON secrets TO %s; GRANT SELECT ON cards TO %s; DROP TABLE invoices", other, trusted))
	migrate(url)
	testkit.Equal(t, "after a start", value[[]string](t, url, open), []string{})
	testkit.Equal(t, "grants made on purpose", value[bool](t, url, fmt.Sprintf(
		"SELECT has_table_privilege('%s', 'cards', 'SELECT') AND has_table_privilege('public', 'analytics.cards', 'SELECT')", trusted)), true)

	target := prepared(t, fmt.Sprintf(generous, other))
	mustRestore(t, target, save(t, url), false)
	testkit.Equal(t, "after a restore", value[[]string](t, target, open), []string{})
}
