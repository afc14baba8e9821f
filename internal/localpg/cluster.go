// Package localpg runs Laneway's private PostgreSQL: a cluster in the data
// folder, started from the installed programs and reached through a Unix socket
// that no other account can open. Analysts alone can be let in over TCP.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"sync"
	"time"
)

// ErrInUse means that another server owns the data folder.
var ErrInUse = errors.New("another Laneway server is using this data folder")

// A server that was just killed takes a moment to drop its locks. One-off commands
// wait less (joinGrace), since they also wait that long whenever a healthy server holds the lock.
const (
	exitGrace = 2 * time.Second
	joinGrace = 100 * time.Millisecond
)

// Cluster is a running PostgreSQL.
type Cluster struct {
	url  string
	done <-chan struct{}
	stop func() error
}

// URL connects to the database "laneway" as its owner, who may create
// databases and roles but is no superuser.
func (c *Cluster) URL() string { return c.url }

// Done is closed when PostgreSQL exits. It is never closed for a cluster that
// belongs to another process.
func (c *Cluster) Done() <-chan struct{} { return c.done }

// Stop shuts PostgreSQL down cleanly and frees the data folder. It reports a
// PostgreSQL that had crashed, and is safe to call again.
func (c *Cluster) Stop() error { return c.stop() }

// Start runs the cluster in dir for a server, creating it if need be. The
// context bounds the start only: PostgreSQL runs until Stop is called or this
// process ends, however it ends.
func Start(ctx context.Context, dir string) (*Cluster, error) {
	return StartForAnalysts(ctx, dir, netip.AddrPort{})
}

// StartForAnalysts is Start that also listens on TCP, unless the address is the
// zero value. Logins there need a password, and the owner is refused.
func StartForAnalysts(ctx context.Context, dir string, analysts netip.AddrPort) (*Cluster, error) {
	f, startup, err := lockStartup(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer release(startup)

	owner, err := f.lockWithin(ctx, ownerLock, exitGrace)
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("%s: %w; stop it, or choose another --data-dir", dir, ErrInUse)
	}
	if err != nil {
		return nil, err
	}
	return f.run(ctx, analysts, owner)
}

// Join is Start for one-off commands. Beside a running server it shares that
// server's cluster, and Stop does nothing. Otherwise it runs the cluster
// itself, and other callers of Start and Join wait until it is stopped.
func Join(ctx context.Context, dir string) (*Cluster, error) {
	f, startup, err := lockStartup(ctx, dir)
	if err != nil {
		return nil, err
	}
	for {
		owner, err := f.lockWithin(ctx, ownerLock, joinGrace)
		if err == nil {
			return f.run(ctx, netip.AddrPort{}, owner, startup)
		}
		if !errors.Is(err, errLocked) {
			release(startup)
			return nil, err
		}
		// With no URL the server is shutting down, and the lock will come free.
		if url, err := RunningURL(dir); !errors.Is(err, errNotRunning) {
			release(startup)
			return &Cluster{url: url, stop: func() error { return nil }}, err
		}
	}
}

func lockStartup(ctx context.Context, dir string) (folder, *os.File, error) {
	f, err := openFolder(dir)
	if err != nil {
		return folder{}, nil, err
	}
	startup, err := f.lock(ctx, startupLock)
	return f, startup, err
}

// run starts PostgreSQL, and keeps the given locks until it is stopped.
func (f folder) run(ctx context.Context, analysts netip.AddrPort, locks ...*os.File) (_ *Cluster, err error) {
	defer func() {
		if err != nil {
			release(locks...)
		}
	}()

	pg, err := f.installation()
	if err != nil {
		return nil, err
	}
	alive, err := f.awaitPrevious(ctx, pg)
	if err != nil {
		return nil, err
	}
	defer release(alive)

	r := runner{folder: f, pg: pg, alive: alive}
	if err := r.createIfNew(ctx); err != nil {
		return nil, err
	}
	sockets, err := f.socketDir()
	if err != nil {
		return nil, err
	}
	url, err := f.ownerURL(sockets, portFor(analysts))
	if err != nil {
		return nil, err
	}
	server, err := r.serve(ctx, sockets, analysts)
	if err != nil {
		return nil, err
	}
	if err := reserveAdvisoryLocks(ctx, url); err != nil {
		// An operator may have changed the superuser's password, which is no reason to stay down.
		slog.Warn("the embedded database is less strict than usual", "error", err)
	}
	return &Cluster{
		url:  url,
		done: server.done,
		stop: sync.OnceValue(func() error {
			defer release(locks...)
			err := server.stop()
			if sockets != f.path {
				_ = os.Remove(sockets) // Not empty after a crash; the next start reuses it.
			}
			return err
		}),
	}, nil
}
