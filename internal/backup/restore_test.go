package backup_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/laneway/db"
	"example.com/laneway/internal/backup"
	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func TestOnlyAnUnusedDatabaseIsOverwrittenUnasked(t *testing.T) {
	t.Parallel()
	path := save(t, withBoard(t, "Saved"))

	unused := testkit.StartFresh(t)
	_, err := unused.SetupURL(t.Context())
	testkit.Check(t, err)
	stop(unused)
	mustRestore(t, unused.DatabaseURL, path, false)
	testkit.Equal(t, "boards", boardNames(t, unused.DatabaseURL), "Saved")

	used, extended := withBoard(t, "Current"), testkit.Database(t)
	execute(t, extended, "CREATE TABLE own AS SELECT 1")
	for _, url := range []string{used, extended} {
		before := contents(t, url)
		_, err = restore(t, url, path, false)
		testkit.Equal(t, fmt.Sprint("refused with ", err), errors.Is(err, backup.ErrHoldsData), true)
		testkit.Equal(t, "contents", contents(t, url), before)
	}
	mustRestore(t, used, path, true)
	testkit.Equal(t, "boards", boardNames(t, used), "Saved")
}

func TestWhatIsNotLanewaysIsNeverReplaced(t *testing.T) {
	t.Parallel()
	path := save(t, withBoard(t, "Saved"))

	foreign := testkit.EmptyDatabase(t, "")
	execute(t, foreign, "CREATE TABLE invoices (); CREATE TABLE schema_migrations (); CREATE TABLE secrets ()")
	_, err := restore(t, foreign, path, true)
	wantError(t, err, "not Laneway's, such as invoices")

	shared := withBoard(t, "Current")
	execute(t, shared, "CREATE SCHEMA own; CREATE TABLE own.kept (); CREATE VIEW own.report AS TABLE analytics.boards")
	_, err = restore(t, shared, path, true)
	wantError(t, err, "drop them first: own.report")
	execute(t, shared, "DROP VIEW own.report")
	mustRestore(t, shared, path, true)
	execute(t, shared, "TABLE own.kept")
}

func TestBadBackupLeavesTheOldDataWhole(t *testing.T) {
	t.Parallel()
	source, target := withBoard(t, "Saved"), withBoard(t, "Current")
	before, schemaBefore := contents(t, target), schema(t, target)
	good := save(t, source)
	whole, err := os.ReadFile(good)
	testkit.Check(t, err)
	flipped := slices.Clone(whole)
	flipped[len(whole)/2] ^= 1

	for name, bad := range map[string]struct {
		content []byte
		want    string
	}{
		"empty": {nil, "not a backup"}, "text": {[]byte("DROP TABLE users;"), "not a backup"}, "flipped": {flipped, "damaged"},
		"start": {whole[:9], "cut short"}, "half": {whole[:len(whole)/2], "cut short"}, "nearly": {whole[:len(whole)-1], "cut short"},
	} {
		path := filepath.Join(t.TempDir(), name)
		testkit.Check(t, os.WriteFile(path, bad.content, 0o600))
		_, err := restore(t, target, path, true)
		wantError(t, err, bad.want)
	}

	// The rest fail only after the old tables were dropped.
	file, err := backup.Open(good)
	testkit.Check(t, err)
	defer file.Close()
	pgRestore, err := localpg.Program("pg_restore")
	testkit.Check(t, err)
	for _, script := range []string{
		`'%s' "$@" | sed '/^COPY public.users /q'; echo gave up >&2; exit 1`,
		`'%s' "$@" | sed '/^CREATE TRIGGER/,$d'; echo gave up >&2; exit 1`,
	} {
		_, err = backup.Database{URL: target, Program: fakeProgram(t, fmt.Sprintf(script, pgRestore))}.Restore(t.Context(), file, true)
		wantError(t, err, "nothing was changed")
	}

	execute(t, source, "UPDATE schema_migrations SET version = version + 1")
	_, err = restore(t, target, save(t, source), true)
	wantError(t, err, "install a newer Laneway")

	execute(t, source, "UPDATE schema_migrations SET version = version - 1; CREATE SCHEMA own; CREATE TABLE own.t (); CREATE VIEW v AS TABLE own.t")
	_, err = restore(t, target, save(t, source), true)
	wantError(t, err, `load the backup: ERROR: `)

	testkit.Equal(t, "contents", contents(t, target), before)
	testkit.Equal(t, "schema", schema(t, target), schemaBefore)
}

func TestRestoreIsRefusedBesideAnInstance(t *testing.T) {
	t.Parallel()
	path := save(t, withBoard(t, "Saved"))
	app := testkit.StartOn(t, testkit.Database(t)+"&application_name=renamed")
	owner := app.User("Owner")
	board := owner.NewBoard("Current")

	_, err := restore(t, app.DatabaseURL, path, true)
	wantError(t, err, `stop every Laneway instance`)
	wantError(t, err, `of "renamed" from this machine`)
	owner.NewCard(board.Todo, "Still served")
}

func TestOlderBackupIsMigrated(t *testing.T) {
	t.Parallel()
	const version = 4 // which has no analytics and no job queue
	old := testkit.EmptyDatabase(t, "")
	names, err := fs.Glob(db.Migrations, "migrations/*.up.sql")
	testkit.Check(t, err)
	for _, name := range names[:version] {
		migration, err := fs.ReadFile(db.Migrations, name)
		testkit.Check(t, err)
		execute(t, old, string(migration))
	}
	execute(t, old, fmt.Sprintf(`
		CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL);
		INSERT INTO schema_migrations VALUES (%d, false);
		INSERT INTO users (email, name, handle, password_hash) VALUES ('owner@example.com', 'Owner', 'owner', 'hash')`, version))
	path := save(t, old)
	testkit.Equal(t, "the source's version", value[int](t, old, "SELECT version FROM schema_migrations"), version)

	target := testkit.Database(t)
	current := rereadSchema(t, target)
	testkit.Equal(t, "restored", mustRestore(t, target, path, false), backup.Restored{Users: 1, Version: version})
	testkit.Equal(t, "version", value[uint](t, target, "SELECT version FROM schema_migrations"), postgres.LatestVersion())
	testkit.Equal(t, "schema", rereadSchema(t, target), current)
}

func TestOnlyAnalystsWhoAreTrustedNowKeepTheirBoards(t *testing.T) {
	t.Parallel()
	const email = "owner@example.com"
	url := withBoard(t, "Saved")
	kept, impostor, gone, later := newRoleName(), newRoleName(), newRoleName(), newRoleName()
	passwords := map[string]string{impostor: "secret"}
	passwords[kept] = addAnalyst(t, url, kept, email)
	addAnalyst(t, url, impostor, email)
	addAnalyst(t, url, gone, email)
	// What an analyst may do to the database must not spoil its backups.
	execute(t, as(t, url, kept, passwords[kept])+"&default_transaction_read_only=off",
		"SELECT lo_create(0); ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO PUBLIC")
	path := save(t, url)

	execute(t, url, fmt.Sprintf(
		"DELETE FROM analysts WHERE login <> '%s'; DROP ROLE %s, %s; CREATE ROLE %[3]s LOGIN PASSWORD 'secret'", kept, gone, impostor))
	passwords[later] = addAnalyst(t, url, later, email)
	// An analyst's idle connection is in nobody's way.
	idle := testkit.Connect(t, as(t, url, kept, passwords[kept]))
	idle.Exec("TABLE analytics.boards")

	leftOut := map[string]bool{}
	for _, analyst := range mustRestore(t, url, path, true).LeftOut {
		leftOut[analyst.Login] = analyst.RoleExists
	}
	testkit.Equal(t, "who is left out, and has a role", leftOut, map[string]bool{impostor: true, gone: false, later: true})
	for login, want := range map[string]int{kept: 1, impostor: 0, later: 0} {
		testkit.Equal(t, "boards of "+login, value[int](t, as(t, url, login, passwords[login]), "SELECT count(*) FROM analytics.boards"), want)
	}
	_, err := idle.Pool.Exec(context.Background(), "SELECT public.create_board(1, 'Mine')")
	wantError(t, err, "permission denied for function")
}

func TestARestoreListsWhatWorksAgain(t *testing.T) {
	t.Parallel()
	url := withBoard(t, "Plans")
	execute(t, url, `
		SELECT create_user('ann@example.com', 'Ann', 'hash', false);
		INSERT INTO credentials (user_id, kind, name, secret_hash, expires_at)
		VALUES (1, 'read', 'Kept', 'a', '2999-01-01'), (1, 'write', 'Leaked', 'b', '2999-01-01'), (1, 'read', 'Expired', 'c', now()), (1, 'session', '', 'd', '2999-01-01');
		INSERT INTO public_links (board_id, secret_hash, sealed_secret, created_by) VALUES (1, 'e', '', 1);
		INSERT INTO invitations (secret_hash, invited_by) VALUES ('f', 1);
		INSERT INTO reset_links (secret_hash, user_id) VALUES ('g', 2)`)
	path := save(t, url)
	execute(t, url, `
		DELETE FROM credentials WHERE name <> 'Kept'; DELETE FROM public_links; DELETE FROM invitations; DELETE FROM reset_links;
		UPDATE users SET deactivated_at = now() WHERE id = 2`)

	revived := func(url string) (list []string) {
		for _, r := range mustRestore(t, url, path, true).Revived {
			list = append(list, r.Kind+": "+r.Name+" of "+r.Email)
		}
		return slices.Sorted(slices.Values(list))
	}
	const leaked = "API token: Leaked of owner@example.com"
	links := []string{"invitation: anyone of owner@example.com", "public link: Plans of owner@example.com", "reset link:  of ann@example.com"}
	testkit.Equal(t, "over the same database", revived(url), append([]string{leaked, "account: Ann of ann@example.com"}, links...))
	testkit.Equal(t, "in an empty one", revived(testkit.EmptyDatabase(t, "")), append([]string{"API token: Kept of owner@example.com", leaked}, links...))
}
