package main

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/coder/websocket"
)

// An audience is a set of sockets that are read for as long as the scenario lasts.
type audience struct {
	size     int
	arrivals chan arrival // changed frames, and sockets that failed
}

type arrival struct {
	at    time.Time
	frame []byte
	err   error
}

func newAudience(capacity int) *audience { return &audience{arrivals: make(chan arrival, capacity)} }

// watch adds a socket for each user, subscribed to the board's deltas.
func (env *environment) watch(ctx context.Context, a *audience, at server, b *board, users []user) error {
	for _, u := range users {
		err := env.join(ctx, a, at, func(ctx context.Context, conn *websocket.Conn) error {
			if err := ask(ctx, conn, fmt.Sprintf(`{"type":"auth","token":%q}`, u.token), "ready"); err != nil {
				return err
			}
			return ask(ctx, conn, fmt.Sprintf(`{"type":"subscribe","board_id":%d,"deltas":true}`, b.id), "subscribed")
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (env *environment) join(ctx context.Context, a *audience, at server, greet func(context.Context, *websocket.Conn) error) error {
	opening, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	conn, _, err := websocket.Dial(opening, "ws://"+at.address+"/api/v1/ws", nil) //nolint:bodyclose // Dial takes care of it
	if err != nil {
		return err
	}
	env.atCleanUp(func() { _ = conn.CloseNow() })
	if err := greet(opening, conn); err != nil {
		return err
	}
	a.size++
	go a.listen(conn)
	return nil
}

func ask(ctx context.Context, conn *websocket.Conn, request, wanted string) error {
	if err := conn.Write(ctx, websocket.MessageText, []byte(request)); err != nil {
		return err
	}
	for {
		switch _, frame, err := conn.Read(ctx); {
		case err != nil, hasType(frame, wanted):
			return err
		case !isChatter(frame):
			return fmt.Errorf("a socket got %s, want %s", frame, wanted)
		}
	}
}

// listen only notes the time. Frames are looked into once all have arrived.
func (a *audience) listen(conn *websocket.Conn) {
	for {
		_, frame, err := conn.Read(context.Background()) // closing the socket ends it
		if err != nil || !isChatter(frame) {
			a.arrivals <- arrival{time.Now(), frame, err}
		}
		if err != nil {
			return
		}
	}
}

func hasType(frame []byte, name string) bool {
	rest, typed := bytes.CutPrefix(frame, []byte(`{"type":"`))
	return typed && bytes.HasPrefix(rest, []byte(name+`"`))
}

func isChatter(frame []byte) bool {
	return hasType(frame, "heartbeat") || hasType(frame, "presence") || hasType(frame, "user_changed")
}

// await returns the one frame that every socket gets next, and how long after sent each got it.
func (a *audience) await(sent time.Time) (frame []byte, delays []float64, err error) {
	timeout := time.After(replyTimeout)
	arrivals := make([]arrival, a.size)
	for i := range arrivals {
		select {
		case arrivals[i] = <-a.arrivals:
		case <-timeout:
			return nil, nil, fmt.Errorf("only %d of %d sockets got their frame", i, a.size)
		}
		if err := arrivals[i].err; err != nil {
			return nil, nil, err
		}
	}
	frame = arrivals[0].frame
	for _, got := range arrivals {
		if !bytes.Equal(got.frame, frame) {
			return nil, nil, fmt.Errorf("one socket got %s, and another %s", frame, got.frame)
		}
		delays = append(delays, milliseconds(got.at.Sub(sent)))
	}
	return frame, delays, nil
}

// checkQuiet fails if a socket has closed, or got a frame that nobody awaited.
func (a *audience) checkQuiet() error {
	select {
	case got := <-a.arrivals:
		if got.err != nil {
			return got.err
		}
		return fmt.Errorf("an idle socket got %s", got.frame)
	default:
		return nil
	}
}
