package postgres

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// serverState is what all of a DB's connections have learned about the server behind the address.
type serverState struct {
	source string // what the audit log says that this process is

	epoch      atomic.Pointer[epoch]
	diskFullAt atomic.Int64 // when a statement last failed on a full disk, in Unix nanoseconds

	mu      sync.Mutex
	started string // the server's start time, which tells it from one that replaces it
	conns   map[*watchedConn]struct{}
}

type epoch struct {
	name      string
	changedAt time.Time // zero for the first that this process saw
}

// Epoch changes whenever committed data may have been lost, as by a failover: see current_epoch in db/functions. It is
// empty until a connection is made.
func (db *DB) Epoch() (name string, changedAt time.Time) {
	if e := db.server.epoch.Load(); e != nil {
		return e.name, e.changedAt
	}
	return "", time.Time{}
}

func (s *serverState) noteEpoch(name string) {
	if last := s.epoch.Load(); last == nil {
		s.epoch.CompareAndSwap(nil, &epoch{name: name})
	} else if last.name != name {
		s.epoch.CompareAndSwap(last, &epoch{name: name, changedAt: time.Now()})
	}
}

// attach makes config's connections refuse a standby or a newer schema, pin their settings, and give up when they fall silent.
func (s *serverState) attach(config *pgconn.Config) {
	plain := config.Copy()
	plain.ValidateConnect = requireWritable
	config.ValidateConnect = requireWritable
	config.DialFunc = s.watchedDial(plain)
	config.AfterConnect = s.setUp
	config.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) (keepOpen bool) {
		if err.Code == diskFull {
			s.diskFullAt.Store(time.Now().UnixNano())
		}
		return plain.OnPgError(conn, err) && err.Code != readOnly && !isOutdated(err)
	}
}

func (s *serverState) setUp(ctx context.Context, conn *pgconn.PgConn) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()

	// The version comes first and alone, as it is all that a newer schema is sure to have.
	latest := LatestVersion()
	row, err := lastRow(ctx, conn, fmt.Sprintf("%s%s SET laneway.schema_version = %d; SET laneway.source = '%s'; SELECT %s",
		pinnedSettings, pinnedSearchPath, latest, s.source, appliedVersion))
	if err != nil {
		return err
	}
	version, err := strconv.ParseUint(row[0], 10, 0)
	if err == nil {
		err = checkVersion(uint(version), latest)
	}
	if err != nil {
		return err
	}

	row, err = lastRow(ctx, conn, `
		SELECT current_epoch(), extract(epoch FROM pg_postmaster_start_time()), `+sessionID+` FROM pg_stat_activity WHERE pid = pg_backend_pid()`)
	if err != nil {
		return err
	}
	s.noteEpoch(row[0])
	s.adopt(watched(conn.Conn()), row[1], row[2])
	return nil
}

// adopt closes the connections to an earlier server. After a failover that one may live on, and still take writes.
func (s *serverState) adopt(conn *watchedConn, started, session string) {
	conn.session.Store(&session)

	s.mu.Lock()
	defer s.mu.Unlock()
	if started != s.started {
		for earlier := range s.conns {
			_ = earlier.Conn.Close()
		}
		s.started, s.conns = started, map[*watchedConn]struct{}{}
	}
	s.conns[conn] = struct{}{}
}

func (s *serverState) forget(conn *watchedConn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, conn)
}
