package faults

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/testkit"
)

// A database is a cluster that the test may crash. Its SQL passes no proxy.
type database struct {
	testkit.SQL

	dir     string
	cluster *localpg.Cluster
	url     url.URL
	socket  atomic.Value // the path that the proxies dial
}

func startDatabase(t *testing.T) *database {
	dir, err := os.MkdirTemp("", "laneway-faults-") //nolint:usetesting // under root, PostgreSQL's account could not enter t.TempDir
	testkit.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	d := &database{dir: dir}
	d.cluster, err = localpg.Start(t.Context(), dir)
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, d.cluster.Stop()) })
	parsed, err := url.Parse(d.cluster.URL())
	testkit.Check(t, err)
	d.url, d.SQL = *parsed, testkit.Connect(t, d.cluster.URL())

	d.pointAt(d.url)

	for _, setting := range []string{"fsync", "synchronous_commit"} {
		testkit.Equal(t, setting, testkit.Value[string](d.SQL, "SELECT current_setting($1)", setting), "on")
	}
	d.Exec("CREATE UNLOGGED TABLE lost_in_a_crash ()")
	return d
}

// pointAt changes where new connections go, as a failover changes what an address means.
func (d *database) pointAt(server url.URL) {
	query := server.Query()
	d.socket.Store(filepath.Join(query.Get("host"), ".s.PGSQL."+query.Get("port")))
}

func (d *database) dial() (net.Conn, error) { return net.Dial("unix", d.socket.Load().(string)) }

// urlThrough gives the connections a name, by which pg_stat_activity tells the instances apart.
func (d *database) urlThrough(p *proxy, name string) string {
	u := d.url
	u.Host, u.RawQuery = p.address, "sslmode=disable&application_name="+name
	return u.String()
}

// crashDatabase returns once PostgreSQL has been through recovery, which empties unlogged tables.
func (r *run) crashDatabase(crash func()) {
	r.db.Exec("INSERT INTO lost_in_a_crash DEFAULT VALUES")
	crash()
	r.await("PostgreSQL has recovered from a crash", func() bool {
		r.db.Pool.Reset()
		var survived bool
		err := r.db.Pool.QueryRow(r.t.Context(), "SELECT EXISTS (SELECT FROM lost_in_a_crash)").Scan(&survived)
		return err == nil && !survived
	})
	r.journal.note("crashes of PostgreSQL")
}

func (r *run) killAndRestartPostmaster() {
	files, _ := filepath.Glob(filepath.Join(r.db.dir, "*", "*", "postmaster.pid"))
	if len(files) != 1 {
		r.t.Fatalf("found %q, want the cluster's one postmaster.pid", files)
	}
	status, err := os.ReadFile(files[0])
	testkit.Check(r.t, err)
	pid, err := strconv.Atoi(strings.Fields(string(status))[0])
	testkit.Check(r.t, err)

	testkit.Check(r.t, syscall.Kill(pid, syscall.SIGKILL))
	<-r.db.cluster.Done()
	_ = r.db.cluster.Stop() // reports the crash, and frees the folder
	cluster, err := localpg.Start(r.t.Context(), r.db.dir)
	testkit.Check(r.t, err)
	r.db.cluster = cluster
}

// killOwnBackend has the postmaster end every other backend at once, and recover.
func (r *run) killOwnBackend() {
	conn, err := r.db.Pool.Acquire(r.t.Context())
	testkit.Check(r.t, err)
	defer conn.Release()
	testkit.Check(r.t, syscall.Kill(int(conn.Conn().PgConn().PID()), syscall.SIGKILL))
}
