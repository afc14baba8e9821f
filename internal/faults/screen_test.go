package faults

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// A screen keeps a board current by the steps in docs/socket.md, and fetches it for no other reason.
type screen struct {
	client

	on      *instance
	board   int64
	close   func()
	stalled sync.Mutex // it reads no frame while this is locked
	loads   atomic.Int64

	mu     sync.Mutex
	told   int64 // the last revision that a frame gave; -1 before the first
	shown  map[int64]api.Card
	counts map[string]int64
}

func (r *run) openScreen(on *instance, board testkit.Board) *screen {
	ctx, cancel := context.WithCancel(r.t.Context())
	s := &screen{client: r.viewer, on: on, board: board.ID, close: cancel, told: -1}
	r.screens = append(r.screens, s)
	r.background.Go(func() {
		for ctx.Err() == nil {
			_ = s.follow(ctx) // whatever ended it, the answer is to reconnect
			r.pause(retryPause)
		}
	})
	r.await("a screen has loaded its board", func() bool { return s.revision() >= 0 })
	return s
}

func (s *screen) follow(ctx context.Context) error {
	conn, _, err := websocket.Dial(ctx, s.on.url("/ws"), &websocket.DialOptions{HTTPClient: s.http}) //nolint:bodyclose // Dial closes it
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(-1)

	for err = wsjson.Write(ctx, conn, JSON{"type": "auth", "token": s.token}); err == nil; {
		s.stalled.Lock()
		s.stalled.Unlock() //nolint:staticcheck // it only waits
		var frame testkit.Frame
		if err = wsjson.Read(ctx, conn, &frame); err != nil {
			break
		}
		switch frame.Type {
		case "ready", "rate_limited", "error":
			s.pause(time.Duration(frame.RetryAfterMS) * time.Millisecond)
			err = wsjson.Write(ctx, conn, JSON{"type": "subscribe", "board_id": s.board, "deltas": true})
		default:
			s.handle(frame)
		}
	}
	return err
}

func (s *screen) handle(frame testkit.Frame) {
	switch told := s.revision(); {
	case frame.BoardID != s.board:
	case frame.Type == "changed" && frame.From == told:
		s.fold(frame)
	case frame.Type == "changed", frame.Type == "reload", (frame.Type == "subscribed" || frame.Type == "heartbeat") && frame.Rev != told:
		s.journal.note("screens loaded after " + frame.Type)
		s.load(frame.Rev)
	}
}

func (s *screen) fold(frame testkit.Frame) {
	s.journal.note("frames folded")
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range frame.CardIDs {
		if !slices.ContainsFunc(frame.Cards, func(c api.Card) bool { return c.ID == id }) {
			delete(s.shown, id)
		}
	}
	keepLatest(s.shown, frame.Cards)
	s.told, s.counts = frame.Rev, frame.Counts
}

func (s *screen) load(told int64) {
	shown, counts := map[int64]api.Card{}, map[string]int64{}
	for _, column := range get[card.BoardView](s.client, s.on, fmt.Sprintf("/boards/%d/view?limit=200", s.board)).Columns {
		counts[fmt.Sprint(column.ID)] = column.Count
		keepLatest(shown, column.Cards)
		for cursor := column.NextCursor; cursor != nil; {
			page := get[card.CardPage](s.client, s.on, fmt.Sprintf("/columns/%d/cards?limit=200&cursor=%s", column.ID, *cursor))
			keepLatest(shown, page.Cards)
			cursor = page.NextCursor
		}
	}
	s.loads.Add(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.told, s.shown, s.counts = told, shown, counts
}

func keepLatest(shown map[int64]api.Card, cards []api.Card) {
	for _, c := range cards {
		if c.Rev >= shown[c.ID].Rev {
			shown[c.ID] = c
		}
	}
}

func (s *screen) revision() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.told
}
