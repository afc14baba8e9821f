package localpg

import (
	"os"
	"path/filepath"
	"testing"
)

func TestChoosingAClient(t *testing.T) {
	withoutServer := func(version string) string {
		bin := fakeInstallation(t, version)
		must(t, os.Rename(filepath.Join(bin, "postgres"), filepath.Join(bin, "pg_dump")))
		must(t, os.Remove(filepath.Join(bin, "initdb")))
		return bin
	}
	older, newer := withoutServer("96.2"), withoutServer("98.1")
	t.Setenv(binVariable, "")
	t.Setenv("PATH", newer+":"+older)

	for major, bin := range map[int]string{95: older, 96: older, 97: newer, 98: newer} {
		if got, err := Client("pg_dump", major); got != filepath.Join(bin, "pg_dump") {
			t.Errorf("for a server of version %d got %q, %v; want the one in %s", major, got, err, bin)
		}
	}
	_, err := Client("pg_dump", 99)
	wantError(t, err, "pg_dump 98 is too old: the database is PostgreSQL 99")

	t.Setenv(binVariable, newer)
	_, err = Client("pg_restore", 98)
	wantError(t, err, "found no pg_restore ("+binVariable+" is "+newer+")")
}
