package faults

import (
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/testkit"
)

// A standby streams from the test's database. It has the same port, on a socket in another folder.
type standby struct {
	testkit.SQL // as Laneway's role

	superuser testkit.SQL
	url       url.URL
}

func (d *database) startStandby(t *testing.T) *standby {
	home := filepath.Join(d.dir, "postgres")
	rules, err := os.OpenFile(filepath.Join(home, "pg_hba.conf"), os.O_APPEND|os.O_WRONLY, 0)
	testkit.Check(t, err)
	defer rules.Close()
	_, err = rules.WriteString("local replication all scram-sha-256\n")
	testkit.Check(t, err)
	primary := asSuperuser(d.url)
	testkit.Connect(t, primary).Exec("SELECT pg_reload_conf()")

	owner, err := rules.Stat()
	testkit.Check(t, err)
	data, query := filepath.Join(home, "standby"), d.url.Query()
	runAs(t, owner, "pg_basebackup", "--dbname", primary, "--pgdata", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	runAs(t, owner, "pg_ctl", "start", "--pgdata", data, "--log", data+".log",
		"--options", "-c listen_addresses= -c shared_buffers=32MB -p "+query.Get("port")+" -k "+data+" -c hba_file="+rules.Name())
	t.Cleanup(func() { runAs(t, owner, "pg_ctl", "stop", "--pgdata", data, "--mode=immediate") })

	s := &standby{url: d.url}
	query.Set("host", data)
	s.url.RawQuery = query.Encode()
	s.SQL, s.superuser = testkit.Connect(t, s.url.String()), testkit.Connect(t, asSuperuser(s.url))
	return s
}

// fallBehind has the standby catch up, and then hear no more.
func (s *standby) fallBehind(r *run) {
	written := testkit.Value[string](r.db.SQL, "SELECT pg_current_wal_flush_lsn()::text")
	r.await("the standby has caught up", func() bool {
		return testkit.Value[bool](s.superuser, "SELECT pg_last_wal_replay_lsn() >= $1::text::pg_lsn", written)
	})
	s.superuser.Exec("ALTER SYSTEM SET primary_conninfo = ''")
	s.superuser.Exec("SELECT pg_reload_conf()")
	r.await("the standby has stopped streaming", func() bool {
		return !testkit.Value[bool](s.superuser, "SELECT EXISTS (TABLE pg_stat_wal_receiver)")
	})
}

func asSuperuser(u url.URL) string {
	password, _ := u.User.Password()
	u.User = url.UserPassword("postgres", password)
	return u.String()
}

// runAs runs one of PostgreSQL's programs as a file's owner, since they refuse to run as root.
func runAs(t *testing.T, file fs.FileInfo, name string, args ...string) {
	program, err := localpg.Program(name)
	testkit.Check(t, err)
	cmd := exec.Command(program, args...)
	cmd.Dir = "/"
	if owner := file.Sys().(*syscall.Stat_t); os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
}
