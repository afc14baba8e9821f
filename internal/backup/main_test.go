package backup_test

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/backup"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

func database(url string) backup.Database { return backup.Database{URL: url, Program: localpg.Client} }

func save(t *testing.T, url string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "laneway.backup")
	_, err := database(url).Save(t.Context(), path)
	testkit.Check(t, err)
	return path
}

func restore(t *testing.T, url, path string, replace bool) (backup.Restored, error) {
	t.Helper()
	file, err := backup.Open(path)
	if err != nil {
		return backup.Restored{}, err
	}
	defer file.Close()
	return database(url).Restore(t.Context(), file, replace)
}

func mustRestore(t *testing.T, url, path string, replace bool) backup.Restored {
	t.Helper()
	restored, err := restore(t, url, path, replace)
	testkit.Check(t, err)
	return restored
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// stop leaves no connection to the instance's database.
func stop(app *testkit.Instance) {
	app.Stop()
	app.SQL.Pool.Close()
}

// briefly connects only while use runs, since a connection would hold off a restore.
func briefly[T any](t *testing.T, url string, use func(testkit.SQL) T) T {
	t.Helper()
	sql := testkit.Connect(t, url)
	defer sql.Pool.Close()
	return use(sql)
}

func execute(t *testing.T, url, statements string) {
	t.Helper()
	briefly(t, url, func(sql testkit.SQL) any { sql.Exec(statements); return nil })
}

func value[T any](t *testing.T, url, query string) T {
	t.Helper()
	return briefly(t, url, func(sql testkit.SQL) T { return testkit.Value[T](sql, query) })
}

// withBoard returns a database that has one user and a board of that name.
func withBoard(t *testing.T, name string) string {
	t.Helper()
	url := testkit.Database(t)
	execute(t, url, fmt.Sprintf("SELECT create_user('owner@example.com', 'Owner', 'hash', true); SELECT create_board(1, '%s')", name))
	return url
}

func boardNames(t *testing.T, url string) string {
	t.Helper()
	return value[string](t, url, "SELECT coalesce(string_agg(name, ', '), '') FROM boards")
}

var roles atomic.Int64

// newRoleName is needed because all tests share the cluster's roles.
func newRoleName() string { return fmt.Sprint("role_", roles.Add(1)) }

func as(t *testing.T, databaseURL, role, password string) string {
	t.Helper()
	address, err := url.Parse(databaseURL)
	testkit.Check(t, err)
	address.User = url.UserPassword(role, password)
	return address.String()
}

// addAnalyst returns the login's password.
func addAnalyst(t *testing.T, url, login, email string) string {
	t.Helper()
	db, err := postgres.OpenLazily(t.Context(), url)
	testkit.Check(t, err)
	defer db.Close()
	password, _, err := flow.AddAnalyst(t.Context(), db, login, email)
	testkit.Check(t, err)
	return password
}

// contents has the rows of every table, and the state of every sequence.
func contents(t *testing.T, url string) map[string][]string {
	t.Helper()
	return briefly(t, url, func(sql testkit.SQL) map[string][]string {
		rows := map[string][]string{
			"sequences": testkit.Column[string](sql, "SELECT concat_ws(' ', schemaname, sequencename, last_value) FROM pg_sequences ORDER BY 1"),
		}
		for _, table := range testkit.Column[string](sql, "SELECT relid::regclass::text FROM pg_stat_user_tables") {
			rows[table] = testkit.Column[string](sql, "SELECT to_jsonb(t)::text FROM "+table+" t ORDER BY 1")
		}
		return rows
	})
}

var restrictKey = regexp.MustCompile(`\\(un)?restrict \w+`)

// schema has every definition and privilege, with the owner's name taken out.
func schema(t *testing.T, url string) []string {
	t.Helper()
	config, err := pgx.ParseConfig(url)
	testkit.Check(t, err)
	text := restrictKey.ReplaceAllString(runProgram(t, "", "pg_dump", "--schema-only", url), "")
	owner := regexp.MustCompile(`(Owner:|TO|ROLE|FROM) ` + config.User + `\b`)
	return strings.Split(owner.ReplaceAllString(text, "$1 owner"), "\n")
}

// rereadSchema is schema once PostgreSQL has read its own SQL back, which rewords a few casts and brackets.
func rereadSchema(t *testing.T, url string) []string {
	t.Helper()
	copied := testkit.EmptyDatabase(t, "")
	runProgram(t, runProgram(t, "", "pg_dump", "--schema-only", url), "psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", "--file=-", copied)
	return schema(t, copied)
}

func runProgram(t *testing.T, input, name string, args ...string) string {
	t.Helper()
	path, err := localpg.Program(name)
	testkit.Check(t, err)
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	output, err := cmd.Output()
	testkit.Check(t, err)
	return string(output)
}
