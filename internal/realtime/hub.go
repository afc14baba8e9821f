// Package realtime forwards what commits announce to the sockets watching each board.
// No feature calls it: it learns everything from the database. docs/socket.md has the protocol.
package realtime

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

// The rate limit on frames from clients. A user's sockets on one instance share one token bucket.
const (
	framesPerSecond = 5
	frameBurst      = 5
)

type Options struct {
	DB           *postgres.DB
	Log          *slog.Logger
	Channel      string
	Authenticate api.Authenticator
	// ReadCards reads the deltas of a change, in the snapshot that q belongs to.
	ReadCards   func(ctx context.Context, q *dbgen.Queries, boardID, rev int64, ids []int64) (api.CardSet, error)
	PublicLinks PublicLinks
	Limits      Limits
}

// Limits bound the sockets. A zero field takes its default.
type Limits struct {
	AuthTimeout     time.Duration // for the first frame; 5 s
	Heartbeat       time.Duration // 20 s
	WriteTimeout    time.Duration // for one frame, after which the socket counts as stuck; 10 s
	Unauthenticated int           // sockets waiting to authenticate; 1,024
	Sockets         int           // in all, of which one user may have half, and visitors a quarter; 20,000
}

// Hub is an instance's sockets, their rooms, and the listener that feeds them.
type Hub struct {
	Options

	ctx       context.Context //nolint:containedctx // sockets outlive the requests that open them
	stop      context.CancelFunc
	running   sync.WaitGroup
	listening atomic.Bool
	frameRate *limit.Rate
	probes    string // the channel on which this instance tests its listener
	counted   counters

	visitorPlaces *limit.Semaphore
	digestDue     chan struct{}

	mu          sync.Mutex
	closing     bool
	sockets     int
	waiting     map[*socket]struct{}           // not yet authenticated
	byUser      map[int64]map[*socket]struct{} // signed in
	visitors    map[*socket]*limit.Claim       // with a public link
	rooms       map[int64]*room
	publicRooms map[int64]*room
	revocations int // how many times credentials may have ended; see socket.authenticate

	digestReaders map[*socket]struct{}
	digest        digest
}

// Start returns once the listener has proved that it hears notifications.
func Start(ctx context.Context, options Options) (*Hub, error) {
	options.Limits = Limits{
		AuthTimeout:     cmp.Or(options.Limits.AuthTimeout, 5*time.Second),
		Heartbeat:       cmp.Or(options.Limits.Heartbeat, 20*time.Second),
		WriteTimeout:    cmp.Or(options.Limits.WriteTimeout, 10*time.Second),
		Unauthenticated: cmp.Or(options.Limits.Unauthenticated, 1024),
		Sockets:         cmp.Or(options.Limits.Sockets, 20_000),
	}
	h := &Hub{
		Options:   options,
		frameRate: limit.NewRate(framesPerSecond, frameBurst),
		probes:    "laneway_probe_" + rand.Text(),
		waiting:   map[*socket]struct{}{}, byUser: map[int64]map[*socket]struct{}{}, rooms: map[int64]*room{},
		visitors: map[*socket]*limit.Claim{}, publicRooms: map[int64]*room{},
		digestReaders: map[*socket]struct{}{}, digestDue: make(chan struct{}, 1),
		visitorPlaces: limit.NewSemaphore(limit.Bounds{Total: options.Limits.Sockets / 4, PerClient: options.Limits.Sockets / 8}),
	}
	conn, err := h.listen(ctx)
	if err != nil {
		return nil, err
	}
	h.ctx, h.stop = context.WithCancel(limit.WithClient(context.WithoutCancel(ctx), limit.Sockets()))
	h.running.Go(func() { h.keepListening(conn) })
	h.running.Go(h.keepSendingDigests)
	return h, nil
}

// Listening reports whether changes are reaching this instance as they commit.
func (h *Hub) Listening() bool { return h.listening.Load() }

// Dismiss tells every socket to reconnect, and takes no more.
func (h *Hub) Dismiss() { h.dismiss() }

func (h *Hub) dismiss() []*socket {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closing = true
	sockets := slices.Concat(h.authenticated(), slices.Collect(maps.Keys(h.waiting)), slices.Collect(maps.Keys(h.visitors)))
	for _, s := range sockets {
		s.close(websocket.StatusGoingAway, "the server is shutting down; reconnect")
	}
	return sockets
}

// Close tells the sockets to reconnect, gives that a moment to arrive, and stops listening.
func (h *Hub) Close() {
	sockets := h.dismiss()
	grace, cancel := context.WithTimeout(h.ctx, time.Second)
	defer cancel()
	for _, s := range sockets {
		select {
		case <-s.gone:
		case <-grace.Done():
		}
	}
	h.stop()
	h.running.Wait()
}

// authenticated needs h.mu held.
func (h *Hub) authenticated() []*socket {
	var all []*socket
	for _, sockets := range h.byUser {
		for s := range sockets {
			all = append(all, s)
		}
	}
	return all
}
