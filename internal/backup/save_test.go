package backup_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/backup"
	"example.com/laneway/internal/testkit"
)

// fakeProgram stands in for pg_dump or pg_restore.
func fakeProgram(t *testing.T, script string) func(string, int) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "fake")
	// A child that another test forked while the file was open for writing would keep it from being run.
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	testkit.Check(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755))
	return func(string, int) (string, error) { return path, nil }
}

func TestFailedBackupLeavesTheOlderOne(t *testing.T) {
	t.Parallel()
	url := withBoard(t, "Saved")
	path := save(t, url)
	older, err := os.ReadFile(path)
	testkit.Check(t, err)

	for want, d := range map[string]backup.Database{
		"lost the server":    {URL: url, Program: fakeProgram(t, "echo PGDMP; echo lost the server >&2; exit 1")},
		"nothing to back up": database(testkit.EmptyDatabase(t, "")),
		"authentication":     database(as(t, url, newRoleName(), "wrong")),
	} {
		_, err := d.Save(t.Context(), path)
		wantError(t, err, want)
	}
	now, err := os.ReadFile(path)
	testkit.Check(t, err)
	testkit.Equal(t, "the older backup", now, older)
	entries, err := os.ReadDir(filepath.Dir(path))
	testkit.Check(t, err)
	testkit.Equal(t, "files in the folder", len(entries), 1)
}

func TestBackupIsPrivateAndPostgreSQLCanReadIt(t *testing.T) {
	t.Parallel()
	url, dir := withBoard(t, "Saved"), t.TempDir()
	path, link, pipe := filepath.Join(dir, "file"), filepath.Join(dir, "link"), filepath.Join(dir, "pipe")
	testkit.Check(t, os.WriteFile(path, []byte("older"), 0o644))
	testkit.Check(t, os.Symlink(path, link))
	testkit.Check(t, syscall.Mkfifo(pipe, 0o600))

	size, err := database(url+"&pool_max_conns=3").Save(t.Context(), link)
	testkit.Check(t, err)
	info, err := os.Stat(path)
	testkit.Check(t, err)
	testkit.Equal(t, "mode and size", []int64{int64(info.Mode()), info.Size()}, []int64{0o600, size})

	script := runProgram(t, "", "pg_restore", "--file=-", path)
	testkit.Equal(t, "pg_restore finds the board", strings.Contains(script, "\tSaved\t"), true)

	for _, other := range []string{dir, pipe} {
		_, err = database(url).Save(t.Context(), other)
		wantError(t, err, "not an ordinary file")
		_, err = backup.Open(other)
		wantError(t, err, "not an ordinary file")
	}
}

func TestSettingsForLibpqHoldNoSecret(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"postgres://o%27b:hunter2@one:1,two:2/my%20db?sslmode=prefer&pool_max_conns=3&sslpassword=hunter2": `host='one,two' port='1,2' user='o\'b' dbname='my db' connect_timeout='0' sslmode='prefer'`,
		"postgresql://u@/d?host=/run/a%20b&port=1&password=hunter2&connect_timeout=7":                      `host='/run/a b' port='1' user='u' dbname='d' connect_timeout='7'`,
		`host=h port=1 user=u dbname=d password='hunter2 \' options=x' sslmode = require`:                  `host='h' port='1' user='u' dbname='d' connect_timeout='0' sslmode='require'`,
		`host=h port=1 user=u dbname=d options='-c a=\'b\\c\'' password=hunter2`:                           `host='h' port='1' user='u' dbname='d' connect_timeout='0' options='-c a=\'b\\c\''`,
	} {
		config, err := pgx.ParseConfig(given)
		testkit.Check(t, err)
		testkit.Equal(t, given, backup.LibpqSettings(config), want)
	}
}
