package localpg

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestNewCluster(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	url := start(t, dir).URL()

	for sql, want := range map[string]string{
		`SELECT current_database()`: "laneway",
		`SELECT (rolsuper, rolcreatedb, rolcreaterole)::text FROM pg_roles WHERE rolname = user`: "(f,t,t)",
		`SELECT datdba::regrole::text FROM pg_database WHERE datname = 'laneway'`:                "laneway",
		`SELECT lower('ÉΩЖ')`:                   "éωж",
		`SELECT upper('é' COLLATE "und-x-icu")`: "É",
		`SHOW server_encoding`:                  "UTF8",
		`SHOW fsync`:                            "on",
		`SHOW listen_addresses`:                 "",
		`SHOW max_connections`:                  "200",
	} {
		if got := query(t, url, sql); got != want {
			t.Errorf("%s = %q, want %q", sql, got, want)
		}
	}
	psql(t, url, "CREATE EXTENSION pg_trgm")
	if got := modeOf(t, filepath.Join(dir, folderName)); got != 0o700 {
		t.Errorf("the socket's folder has mode %o, want 700", got)
	}
}

func TestAwkwardPathsSurviveARestart(t *testing.T) {
	for name, dir := range map[string]string{
		"relative": filepath.Join("new", "a b+c&d'%"),
		"list":     `a,"b`,
		"long":     strings.Repeat("long", 30),
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			first := start(t, dir)
			psql(t, first.URL(), "CREATE TABLE kept AS SELECT 'yes' AS answer")
			must(t, first.Stop())

			start(t, dir)
			if got := query(t, first.URL(), "SELECT answer FROM kept"); got != "yes" {
				t.Errorf("kept %q", got)
			}
			if url, err := RunningURL(dir); url != first.URL() {
				t.Errorf("RunningURL = %q, %v; want %q", url, err, first.URL())
			}
		})
	}
}

func TestBesideARunningServer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := start(t, dir)

	if _, err := Start(t.Context(), dir); !errors.Is(err, ErrInUse) {
		t.Errorf("a second server got %v, want ErrInUse", err)
	}
	command, err := Join(t.Context(), dir)
	must(t, err)
	must(t, command.Stop())
	psql(t, command.URL(), "SELECT 'still running'")

	must(t, server.Stop())
	<-server.Done()
	_, err = RunningURL(dir)
	wantError(t, err, "no database is running")
}

func TestOthersWaitForAOneOffCommand(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	command, err := Join(t.Context(), dir)
	must(t, err)
	psql(t, command.URL(), "CREATE TABLE kept ()")

	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	for _, open := range []func(context.Context, string) (*Cluster, error){Start, Join} {
		if _, err := open(impatient, dir); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want it to wait until cancelled", err)
		}
	}

	must(t, command.Stop())
	<-command.Done()
	psql(t, start(t, dir).URL(), "TABLE kept")
}

func TestUnusableClusterIsLeftAlone(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"PG_VERSION": "needs PostgreSQL 99",
		"unrelated":  "not a whole PostgreSQL cluster",
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, folderName, clusterName, file)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte("99\n"), 0o600))

		_, err := Start(t.Context(), dir)
		wantError(t, err, want)
		if text, err := os.ReadFile(path); string(text) != "99\n" {
			t.Errorf("%s now holds %q, %v", file, text, err)
		}
	}
}

func start(t *testing.T, dir string) *Cluster {
	t.Helper()
	cluster, err := Start(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { must(t, cluster.Stop()) })
	return cluster
}

func query(t *testing.T, url, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	var answer string
	must(t, conn.QueryRow(t.Context(), sql).Scan(&answer))
	must(t, conn.Close(t.Context()))
	return answer
}

func psql(t *testing.T, url, sql string) {
	t.Helper()
	program, err := Program("psql")
	must(t, err)
	if output, err := exec.CommandContext(t.Context(), program, "--no-psqlrc", "--command", sql, url).CombinedOutput(); err != nil {
		t.Fatalf("psql: %v\n%s", err, output)
	}
}

func modeOf(t *testing.T, path string) os.FileMode {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Mode().Perm()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one that says %q", err, text)
	}
}
