package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"syscall"
	"time"
)

// The locks, in the order they are taken. The kernel drops them with their
// holders, so none is ever stale.
const (
	// startupLock is held by a server while it starts, and by a one-off command
	// for as long as it runs the cluster. So whoever has it and finds ownerLock
	// taken has found a server that is fully up. Earlier releases lock the same
	// file, so its name must not change.
	startupLock = "turn.lock"
	// ownerLock is held by the process that runs the cluster.
	ownerLock = "owner.lock"
	// aliveLock is inherited by every PostgreSQL process, so it comes free only
	// when the last of them has gone.
	aliveLock = "alive.lock"
)

const (
	pollInterval = 10 * time.Millisecond
	// quietWait is the longest wait for a lock that is not worth a log line.
	quietWait = 3 * time.Second
)

var errLocked = errors.New("locked by another process")

func (f folder) lock(ctx context.Context, name string) (*os.File, error) {
	for {
		file, err := f.lockWithin(ctx, name, quietWait)
		if !errors.Is(err, errLocked) {
			return file, err
		}
		slog.InfoContext(ctx, "waiting for another process to finish with the data folder", "lock", f.join(name))
	}
}

func (f folder) lockWithin(ctx context.Context, name string, timeout time.Duration) (*os.File, error) {
	deadline := time.Now().Add(timeout)
	for {
		file, err := f.tryLock(name)
		if !errors.Is(err, errLocked) || time.Now().After(deadline) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("wait for %s: %w", f.join(name), ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

// tryLock returns the open file, not a lock object, since a child process must
// be able to inherit it.
func (f folder) tryLock(name string) (*os.File, error) {
	file, err := f.openFile(name, os.O_RDWR)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err == nil {
		return file, nil
	}
	release(file)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, errLocked
	}
	return nil, fmt.Errorf("lock %s: %w", file.Name(), err)
}

// release closes files that this process wrote nothing to.
func release(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
