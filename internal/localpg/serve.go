package localpg

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// awaitPrevious takes the alive lock, once the PostgreSQL of an owner that was
// killed has finished shutting down.
func (f folder) awaitPrevious(ctx context.Context, pg installation) (*os.File, error) {
	alive, err := f.lockWithin(ctx, aliveLock, exitGrace)
	if !errors.Is(err, errLocked) {
		return alive, err
	}
	// Its watcher may have been killed too. If not, asking twice does no harm.
	_ = f.command(pg.program("pg_ctl"), "stop", "--pgdata", f.join(clusterName), "--mode=fast", "--no-wait").Run()
	return f.lock(ctx, aliveLock)
}

// serve starts PostgreSQL and waits until it accepts connections.
func (r runner) serve(ctx context.Context, sockets string, analysts netip.AddrPort) (*process, error) {
	if err := r.writeFile(accessName, accessRules); err != nil {
		return nil, err
	}
	host := ""
	if analysts.IsValid() {
		host = analysts.Addr().String()
	}
	server, err := r.start("", "postgres", "-D", r.join(clusterName), "-p", portFor(analysts), "-c", "listen_addresses="+host,
		"-c", `unix_socket_directories="`+sockets+`"`, "-c", "hba_file="+r.join(accessName))
	if err != nil {
		return nil, err
	}
	for {
		// The file of an earlier, crashed server may still say "ready".
		if s := readStatus(r.join(clusterName)); s.ready && s.pid == strconv.Itoa(server.os.Pid) {
			return server, nil
		}
		select {
		case <-server.done:
			return nil, cmp.Or(server.err, errors.New("PostgreSQL was shut down while it started"))
		case <-ctx.Done():
			return nil, errors.Join(ctx.Err(), server.stop())
		case <-time.After(pollInterval):
		}
	}
}

// status is what PostgreSQL says of itself in postmaster.pid.
type status struct {
	pid     string
	port    string
	sockets string
	host    string // empty without TCP
	ready   bool
}

// readStatus reads a missing or half-written file as not ready.
func readStatus(cluster string) status {
	const pidLine, portLine, socketsLine, hostLine, stateLine = 0, 3, 4, 5, 7
	text, err := os.ReadFile(filepath.Join(cluster, "postmaster.pid"))
	lines := strings.Split(string(text), "\n")
	if err != nil || len(lines) <= stateLine {
		return status{}
	}
	return status{
		pid: lines[pidLine], port: lines[portLine], sockets: lines[socketsLine], host: lines[hostLine],
		ready: strings.TrimSpace(lines[stateLine]) == "ready",
	}
}
