package realtime

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

const (
	quietBeforeProbe = 10 * time.Second
	probeTimeout     = 5 * time.Second
	listenTimeout    = 15 * time.Second // for connecting, listening and the first probe
)

// ErrNoNotifications means that LISTEN succeeded and yet nothing arrives.
var ErrNoNotifications = errors.New("notifications from the database do not arrive. That happens behind a connection pooler " +
	"in transaction mode, such as PgBouncer's: connect directly, or in session mode")

// listen opens a listening connection, and tests it with a notification sent from another.
func (h *Hub) listen(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, listenTimeout)
	defer cancel()
	conn, err := h.DB.Connect(ctx, "listener")
	if err != nil {
		return nil, err
	}
	// A listener that stalls holds back VACUUM, so PostgreSQL is told to give up on it.
	_, err = conn.Exec(ctx, fmt.Sprintf("SET tcp_user_timeout = '30s'; LISTEN %s; LISTEN %s",
		pgx.Identifier{h.probes}.Sanitize(), pgx.Identifier{h.Channel}.Sanitize()))
	if err == nil {
		err = h.probe(ctx, conn, h.DB.Queries)
	}
	if err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	h.listening.Store(true)
	return conn, nil
}

// keepListening reconnects when the listener fails, and then rechecks everything, since it may have missed
// notifications. It rechecks after failed attempts too, so that screens stay current, if slowly.
func (h *Hub) keepListening(conn *pgx.Conn) {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: 50 * time.Millisecond, Multiplier: 2, RandomizationFactor: 0.5, MaxInterval: 2 * time.Second,
	}
	for {
		err := h.receive(conn)
		h.listening.Store(false)
		_ = conn.Close(h.ctx)

		pauses.Reset()
		for err != nil {
			if h.ctx.Err() != nil {
				return
			}
			h.Log.Warn("not listening to the database; reconnecting", "error", err)
			sleep(h.ctx, pauses.NextBackOff())
			conn, err = h.listen(h.ctx)
			h.recheckEverything()
		}
		h.counted.reconnects.Add(1)
		h.Log.Info("listening to the database again")
	}
}

// receive dispatches notifications until the connection fails. Silence could be a dead
// network, so it is tested.
func (h *Hub) receive(conn *pgx.Conn) error {
	for epoch, _ := h.DB.Epoch(); ; {
		if now, _ := h.DB.Epoch(); now != epoch {
			return errors.New("the database's history has changed")
		}
		quiet, cancel := context.WithTimeout(h.ctx, quietBeforeProbe)
		_, err := h.next(quiet, conn)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			err = h.probe(h.ctx, conn, dbgen.New(conn))
		}
		if err != nil {
			return err
		}
	}
}

func (h *Hub) probe(ctx context.Context, conn *pgx.Conn, sender *dbgen.Queries) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if err := sender.ListenerProbe(ctx, h.probes); err != nil {
		return err
	}
	for {
		switch channel, err := h.next(ctx, conn); {
		case errors.Is(err, context.DeadlineExceeded):
			return ErrNoNotifications
		case err != nil, channel == h.probes:
			return err
		}
	}
}

func (h *Hub) next(ctx context.Context, conn *pgx.Conn) (channel string, err error) {
	notification, err := conn.WaitForNotification(ctx)
	if notification == nil {
		return "", err
	}
	if notification.Channel == h.Channel {
		h.dispatch(notification.Payload)
	}
	return notification.Channel, err
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
