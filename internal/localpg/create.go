package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
)

const (
	role      = "laneway"
	superuser = "postgres"
	database  = "laneway"
)

// setupSQL has one statement a line, as single-user mode requires. The settings
// are stored in the cluster, where an operator can change them.
const setupSQL = `CREATE ROLE ` + role + ` LOGIN CREATEDB CREATEROLE
CREATE DATABASE ` + database + ` OWNER ` + role + `
ALTER SYSTEM SET max_connections = 200
ALTER SYSTEM SET shared_buffers = '256MB'
ALTER SYSTEM SET work_mem = '8MB'
ALTER SYSTEM SET random_page_cost = 1.1
ALTER SYSTEM SET autovacuum_naptime = 15
ALTER SYSTEM SET timezone = 'UTC'
ALTER SYSTEM SET logging_collector = on
ALTER SYSTEM SET log_filename = '%a.log'
ALTER SYSTEM SET log_truncate_on_rotation = on
ALTER SYSTEM SET log_checkpoints = off
`

// createIfNew builds a cluster under a draft name and renames it once it is
// whole. So a draft never held anyone's data, and a cluster is never half made.
func (r runner) createIfNew(ctx context.Context) error {
	if exists, err := r.hasCluster(); exists || err != nil {
		return err
	}
	draft := r.join(draftName)
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	password, err := r.newPassword()
	if err != nil {
		return err
	}
	err = r.runToEnd(ctx, "", "initdb", "--pgdata", draft, "--username="+superuser, "--auth=reject", "--data-checksums",
		"--encoding=UTF8", "--locale=C", "--lc-ctype="+unicodeLocale())
	if err != nil {
		return err
	}
	script := setupSQL + fmt.Sprintf("ALTER ROLE %s PASSWORD '%[2]s'\nALTER ROLE %[3]s PASSWORD '%[2]s'\n", role, password, superuser)
	if err := r.runToEnd(ctx, script, "postgres", "--single", "-D", draft, "-c", "exit_on_error=on", "postgres"); err != nil {
		return err
	}
	if err := os.Rename(draft, r.join(clusterName)); err != nil {
		return err
	}
	return syncDir(r.path)
}

// unicodeLocale folds case beyond ASCII, and needs no locale to be generated.
func unicodeLocale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}

func syncDir(path string) error {
	dir, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
