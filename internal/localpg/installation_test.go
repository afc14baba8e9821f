package localpg

import (
	"os"
	"path/filepath"
	"testing"
)

func TestChoosingAnInstallation(t *testing.T) {
	old, newer, newest := fakeInstallation(t, "14.9"), fakeInstallation(t, "98.1 (Debian 98.1-1)"), fakeInstallation(t, "99beta2")
	t.Setenv(binVariable, "")
	t.Setenv("PATH", old+":"+newer+":"+newest)

	wantPsqlIn := func(bin string) {
		t.Helper()
		if got, err := Program("psql"); got != filepath.Join(bin, "psql") {
			t.Errorf("psql is %q, %v; want it in %s", got, err, bin)
		}
	}
	wantPsqlIn(newest)
	_, err := Program("pgbench")
	wantError(t, err, "installed without pgbench")

	f := folder{path: t.TempDir()}
	must(t, os.Mkdir(f.join(clusterName), 0o700))
	must(t, os.WriteFile(f.join(clusterName, "PG_VERSION"), []byte("98\n"), 0o600))
	if pg, err := f.installation(); pg.bin != newer {
		t.Errorf("a cluster of version 98 got %+v, %v", pg, err)
	}

	t.Setenv(binVariable, newer)
	wantPsqlIn(newer)

	t.Setenv(binVariable, old)
	_, err = Program("psql")
	wantError(t, err, "no PostgreSQL 15 or later: "+binVariable)
}

func fakeInstallation(t *testing.T, version string) string {
	t.Helper()
	bin := resolved(t.TempDir())
	script := "#!/bin/sh\necho 'postgres (PostgreSQL) " + version + "'\n"
	for _, name := range []string{"postgres", "initdb", "psql"} {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte(script), 0o755))
	}
	return bin
}
