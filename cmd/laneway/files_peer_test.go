//go:build peers

package main

import (
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func TestPeerABackupFindsFilesThatHaveSinceMovedOrGone(t *testing.T) {
	s3, live, backups := testkit.StartMinIO(t), testkit.Database(t), t.TempDir()
	db, err := postgres.OpenLazily(t.Context(), live)
	testkit.Check(t, err)
	defer db.Close()
	store, err := filestore.New(db, slog.Default(), filestore.Settings{})
	testkit.Check(t, err)
	for _, content := range []string{"moved", "removed"} {
		_, err := store.Put(t.Context(), strings.NewReader(content), 10)
		testkit.Check(t, err)
	}
	expect := func(database string, succeeds bool, want string, args ...string) {
		t.Helper()
		printed, succeeded := run(t, []string{"DATABASE_URL=" + database}, "", args...)
		if succeeded != succeeds || !strings.Contains(printed, want) || strings.Contains(printed, "hunter") {
			t.Fatalf("%v printed %q, want %q", args, printed, want)
		}
	}
	storage, before, after := "--storage-url="+s3.URL, filepath.Join(backups, "before"), filepath.Join(backups, "after")

	expect(live, true, "Saved", "backup", before)
	expect(live, false, "needs --storage-url", "files", "move", "--to=s3")
	expect(live, true, "Moved 2 files, 0.0 MB.\n  in PostgreSQL: 0\n  in S3:         2", "files", "move", "--to=s3", storage)
	expect(live, true, "only names the files that are in S3 (2)", "backup", after)
	testkit.Connect(t, live).Exec("DELETE FROM files WHERE id = 2")
	expect(live, true, "Moved 1 file,", "files", "move", "--to=postgres", storage)
	withBucket, err := filestore.New(db, slog.Default(), filestore.Settings{URL: s3.URL})
	testkit.Check(t, err)
	defer withBucket.Close()
	testkit.Check(t, withBucket.Sweep(t.Context()))

	restored := testkit.EmptyDatabase(t, "")
	expect(restored, true, "Restored", "restore", before)
	expect(restored, true, "Checked 2 files", "files", "check")
	expect(restored, true, "needs the same --storage-url", "restore", "--replace", after)
	expect(restored, true, "Checked 2 files", "files", "check", storage)
	expect(restored, false, "without --storage-url", "files", "check")
	expect(restored, false, "missing or damaged files: 2", "files", "check", storage+"/mistyped")
	expect(restored, false, "refuses the keys", "serve", strings.Replace(storage, "hunter2", "hunter3", 1))
}
