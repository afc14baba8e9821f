package testkit

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// PgBouncer puts a real one in front of a database, with its defaults but for the given lines.
func PgBouncer(t testing.TB, databaseURL, settings string) (url string, bouncer Daemon) {
	t.Helper()
	behind, err := pgconn.ParseConfig(databaseURL)
	Check(t, err)
	if os.Geteuid() == 0 { // it will not run as root, and only PostgreSQL's account can reach the socket
		folder, err := os.Stat(behind.Host)
		Check(t, err)
		account, err := user.LookupId(strconv.Itoa(int(folder.Sys().(*syscall.Stat_t).Uid)))
		Check(t, err)
		settings += "\nuser = " + account.Username
	}

	file := filepath.Join(t.TempDir(), "pgbouncer.ini")
	bouncer = StartDaemon(t, "pgbouncer", "process up", func(port int) []string {
		Check(t, os.WriteFile(file, fmt.Appendf(nil, `
[databases]
laneway = host='%s' port=%d dbname=%s user=%s password='%s'
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
log_connections = 0
log_disconnections = 0
%s
`, behind.Host, behind.Port, behind.Database, behind.User, behind.Password, port, settings), 0o600))
		return []string{file}
	})
	return fmt.Sprintf("postgres://%s@127.0.0.1:%d/laneway?sslmode=disable", behind.User, bouncer.Port), bouncer
}
