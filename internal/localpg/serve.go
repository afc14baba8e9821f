package localpg

import (
	"cmp"
	"context"
	"errors"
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
func (r runner) serve(ctx context.Context, sockets string) (*process, error) {
	server, err := r.start("", "postgres", "-D", r.join(clusterName), "-p", port,
		"-c", "listen_addresses=", "-c", `unix_socket_directories="`+sockets+`"`)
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
	sockets string
	ready   bool
}

// readStatus reads a missing or half-written file as not ready.
func readStatus(cluster string) status {
	const pidLine, socketsLine, stateLine = 0, 4, 7
	text, err := os.ReadFile(filepath.Join(cluster, "postmaster.pid"))
	lines := strings.Split(string(text), "\n")
	if err != nil || len(lines) <= stateLine {
		return status{}
	}
	return status{pid: lines[pidLine], sockets: lines[socketsLine], ready: strings.TrimSpace(lines[stateLine]) == "ready"}
}
