package postgres

import (
	"context"
	"crypto/tls"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// With these, a connection that gets no answer is closed within 30 seconds.
const (
	inquireAfter   = 15 * time.Second
	inquiryTimeout = 10 * time.Second
)

// sessionID names a row of pg_stat_activity. A process id alone could be another session's by now.
const sessionID = "pid || '@' || extract(epoch FROM backend_start)"

// A watchedConn closes itself when it waits for an answer that is not coming. A timeout alone would also cut off
// slow statements, and TCP's keepalives are answered by any proxy on the way. So after a long silence it asks
// the server, on another connection, whether its session is still at work.
type watchedConn struct {
	net.Conn

	server  *serverState
	config  *pgconn.Config
	session atomic.Pointer[string]
	timer   *time.Timer
	waiting atomic.Int32 // reads and writes under way
	ended   atomic.Int64 // and those that are over
}

func (s *serverState) watchedDial(config *pgconn.Config) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := config.DialFunc(ctx, network, address)
		if err != nil {
			return nil, err
		}
		c := &watchedConn{Conn: conn, server: s, config: config}
		c.timer = time.AfterFunc(inquireAfter, c.inquire)
		return c, nil
	}
}

func watched(conn net.Conn) *watchedConn {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	return conn.(*watchedConn) //nolint:forcetypeassert // watchedDial made it
}

func (c *watchedConn) Read(p []byte) (int, error) {
	defer c.watch()()
	return c.Conn.Read(p)
}

func (c *watchedConn) Write(p []byte) (int, error) {
	defer c.watch()()
	return c.Conn.Write(p)
}

func (c *watchedConn) Close() error {
	c.timer.Stop()
	c.server.forget(c)
	return c.Conn.Close()
}

func (c *watchedConn) watch() (done func()) {
	c.waiting.Add(1)
	c.timer.Reset(inquireAfter)
	return func() {
		c.waiting.Add(-1)
		c.ended.Add(1)
	}
}

func (c *watchedConn) inquire() {
	ended, session := c.ended.Load(), c.session.Load()
	if c.waiting.Load() == 0 || session == nil { // it is idle, or under the timeout for connecting
		return
	}
	if c.isAtWork(*session) || c.ended.Load() != ended {
		c.timer.Reset(inquireAfter)
	} else {
		_ = c.Close()
	}
}

// isAtWork asks the server whether the session is still running a statement. If the session is instead waiting for us,
// it is terminated, which frees its locks.
func (c *watchedConn) isAtWork(session string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), inquiryTimeout)
	defer cancel()
	conn, err := pgconn.ConnectConfig(ctx, c.config)
	if err != nil {
		const tooManyConnections = "53300"
		return sqlState(err) == tooManyConnections
	}
	defer conn.Close(ctx)

	_, err = lastRow(ctx, conn, `
		SELECT FROM pg_stat_activity WHERE CASE
			WHEN `+sessionID+` IS DISTINCT FROM '`+session+`' THEN false
			WHEN wait_event_type = 'Client' AND state_change < now() - interval '2s' THEN NOT pg_terminate_backend(pid)
			ELSE true
		END`)
	return err == nil
}
