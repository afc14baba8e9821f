package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestBackupAndRestoreOfTheEmbeddedDatabase(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	old, moved := []string{"LANEWAY_DATA_DIR=" + t.TempDir()}, []string{"LANEWAY_DATA_DIR=" + t.TempDir(), "LANEWAY_REPLACE=true"}
	program, err := os.Executable()
	testkit.Check(t, err)
	expect := func(succeeds bool, want string, env []string, args ...string) {
		t.Helper()
		cmd := laneway(t, env, args...)
		cmd.Path, cmd.Dir = program, folder
		if printed, err := cmd.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(printed), want) {
			t.Fatalf("%v printed %q and ended with %v, want %q", args, printed, err, want)
		}
	}
	expect(false, "there is no database in", old, "backup", "first")
	expect(false, "name a file", old, "backup", "-")

	run(t, old, testkit.Password, "user", "add", "--email", "admin@example.com", "--name", "Admin", "--password-stdin")
	run(t, old, "", "analyst", "add", "reports", "--as", "admin@example.com")
	expect(true, "Saved stopped", old, "backup", "stopped")
	_, _, stop := serve(t, old)
	expect(true, "Saved -running", old, "backup", "--", "-running")
	expect(false, "stop every Laneway instance", old, "restore", "--replace", "stopped")
	stop()

	expect(true, "reports  admin@example.com  none in this cluster", moved, "restore", "--", "-running")
	expect(false, "add --replace", moved, "restore", "stopped")
	expect(true, "users:  1", moved, "restore", "--replace", "stopped")
	url, _, stop := serve(t, moved)
	defer stop()
	testkit.Equal(t, "signing in", signIn(t, url, testkit.Password), http.StatusOK)

	external := []string{"DATABASE_URL=" + testkit.EmptyDatabase(t, "")}
	expect(true, "users:  1", external, "restore", filepath.Join(folder, "stopped"))
	expect(false, "found no pg_dump", append(external, "LANEWAY_POSTGRES_BIN="+folder), "backup", "external")
	expect(true, "Saved external", external, "backup", "external")
}
