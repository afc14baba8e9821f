package postgres_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.com/laneway/db"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func migrateWith(t *testing.T, url string, files fs.FS) error {
	_, err := postgres.Migrator{Files: files, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}.Run(t.Context(), url)
	return err
}

func TestInstancesCanMigrateAtOnce(t *testing.T) {
	t.Parallel()
	url := testkit.EmptyDatabase(t, "")

	errs := testkit.Concurrently(6, func(int) error {
		_, err := postgres.Migrate(t.Context(), url)
		return err
	})
	testkit.Check(t, errors.Join(errs...))
	testkit.Equal(t, "signing keys", testkit.Value[int](testkit.Connect(t, url), "SELECT count(*) FROM secrets"), 1)
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	testkit.Connect(t, url).Exec("UPDATE schema_migrations SET version = version + 1")

	if _, err := postgres.Migrate(t.Context(), url); !errors.Is(err, postgres.ErrNewerDatabase) {
		t.Errorf("got %v, want ErrNewerDatabase", err)
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	t.Parallel()
	_, err := postgres.Migrate(t.Context(), testkit.EmptyDatabase(t, "ENCODING 'LATIN1' LOCALE 'C'"))
	testkit.Equal(t, "names the cause", strings.Contains(fmt.Sprint(err), "UTF8"), true)
}

func TestCaseFoldingNeedsNoLocale(t *testing.T) {
	t.Parallel()
	url := testkit.EmptyDatabase(t, "ENCODING 'UTF8' LOCALE 'C'")
	_, err := postgres.Migrate(t.Context(), url)
	testkit.Check(t, err)
	testkit.Equal(t, "folded", testkit.Value[string](testkit.Connect(t, url), "SELECT fold_text('ÉTÉ ЛЕТО')"), "ete лето")
}

func TestFailedMigrationCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	url := testkit.EmptyDatabase(t, "")
	sql := testkit.Connect(t, url)
	files := fstest.MapFS{
		"migrations/0001_first.up.sql":  {Data: []byte("CREATE TABLE first ()")},
		"migrations/0002_second.up.sql": {Data: []byte("CREATE TABLE second (); CREATE TABLE in_the_way ()")},
	}

	for _, obstacle := range []string{"first", "in_the_way"} {
		sql.Exec("CREATE TABLE " + obstacle + " ()")
		err := migrateWith(t, url, files)
		testkit.Equal(t, "names the cause", strings.Contains(fmt.Sprint(err), obstacle), true)
		sql.Exec("DROP TABLE " + obstacle)
	}
	err := migrateWith(t, url, files)
	testkit.Check(t, err)
	sql.Exec("SELECT FROM first, second, in_the_way")
}

// golang-migrate would skip a misnamed file without a word.
func TestMigrationsAreNumberedWithoutGaps(t *testing.T) {
	t.Parallel()
	entries, err := fs.ReadDir(db.Migrations, "migrations")
	testkit.Check(t, err)
	for i, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, fmt.Sprintf("%04d_", i+1)) || !strings.HasSuffix(name, ".up.sql") {
			t.Errorf("%s should be named %04d_something.up.sql", name, i+1)
		}
	}
}

const ourFunctions = `pg_proc p WHERE pronamespace::regnamespace::text IN ('public', 'analytics')
	AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = p.oid AND deptype = 'e')`

func TestMigratedDatabaseAgreesWithTheSourceFiles(t *testing.T) {
	t.Parallel()
	sql := testkit.Connect(t, testkit.Database(t))
	const ourViews = "pg_views WHERE schemaname IN ('public', 'analytics', 'analytics_keys')"
	const definitions = "SELECT pg_get_functiondef(oid) FROM " + ourFunctions +
		" UNION ALL SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal" +
		" UNION ALL SELECT viewname || definition FROM " + ourViews + " ORDER BY 1"
	migrated := testkit.Column[string](sql, definitions)

	// Dropping a function that computes a column would drop the column, so those are only replaced.
	script := testkit.Column[string](sql, "SELECT format('DROP FUNCTION IF EXISTS %s CASCADE', oid::regprocedure) FROM "+ourFunctions+
		" AND oid NOT IN (SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass)"+
		" UNION ALL SELECT format('DROP VIEW IF EXISTS %I.%I CASCADE', schemaname, viewname) FROM "+ourViews)
	script = append(script, "SET LOCAL check_function_bodies = off")
	sources := os.DirFS("../../db")
	for _, pattern := range []string{"functions/*/*.sql", "views/*.sql"} {
		names, err := fs.Glob(sources, pattern)
		testkit.Check(t, err)
		slices.SortFunc(names, func(a, b string) int { return strings.Compare(path.Base(a), path.Base(b)) })
		for _, name := range names {
			text, err := fs.ReadFile(sources, name)
			testkit.Check(t, err)
			script = append(script, string(text))
		}
	}
	sql.Exec(strings.Join(script, ";\n"))

	testkit.Equal(t, "definitions", testkit.Column[string](sql, definitions), migrated)
}

func TestNoFunctionIsOpenToOtherLogins(t *testing.T) {
	t.Parallel()
	testkit.Equal(t, "functions that PUBLIC may execute", testkit.Column[string](testkit.Connect(t, testkit.Database(t)),
		"SELECT proname::text FROM "+ourFunctions+" AND has_function_privilege('public', oid, 'EXECUTE')"), nil)
}

func TestInterruptedMigrationIsRunAgain(t *testing.T) {
	t.Parallel()
	url := testkit.EmptyDatabase(t, "")
	files := fstest.MapFS{"migrations/0001_first.up.sql": {Data: []byte(`
		CREATE TABLE first ();
		SELECT pg_terminate_backend(pg_backend_pid()) WHERE to_regclass('power_cut') IS NOT NULL -- and no newline`)}}
	sql := testkit.Connect(t, url)

	sql.Exec("CREATE TABLE power_cut ()")
	err := migrateWith(t, url, files)
	testkit.Equal(t, "cut off", err != nil, true)
	// The first release marked such a migration.
	sql.Exec("DROP TABLE power_cut; CREATE TABLE schema_migrations AS SELECT 1::bigint AS version, true AS dirty")
	err = migrateWith(t, url, files)
	testkit.Check(t, err)
	sql.Exec("SELECT FROM first")
}
