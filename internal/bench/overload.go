package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	ordinaryClients = 32
	floodUsers      = 100
)

func measureOverload(ctx context.Context, env *environment) ([]measure, error) {
	if runtime.GOOS != "linux" {
		log.Print("overload is measured only on Linux")
		return nil, nil
	}
	boards, err := env.seedBoards(ctx, env.size(1000, 100))
	if err != nil {
		return nil, err
	}
	users, err := env.addUsers(ctx, floodUsers)
	if err != nil {
		return nil, err
	}
	if err := env.addMembers(ctx, boards[0], "editor", users); err != nil {
		return nil, err
	}

	var groups []*clientGroup
	for _, size := range []int{ordinaryClients, env.size(2000, 1200), env.size(4000, 2400)} {
		c := &clientGroup{size: size, rounds: env.size(5, 2), board: boards[0], users: users, requests: requestsOn(boards[0])}
		if err := errors.Join(c.run(ctx, env), ctx.Err()); err != nil {
			return nil, fmt.Errorf("%d clients: %w", size, err)
		}
		groups = append(groups, c)
	}
	ordinary, flood, larger := groups[0], groups[1], groups[2]
	if ordinary.refused.Load() > 0 {
		return nil, fmt.Errorf("%d requests were refused under ordinary load", ordinary.refused.Load())
	}
	return []measure{
		{name: sprintf("peak memory, %d clients", flood.size), value: flood.peakMiB, unit: "MiB", against: sprintf("%d clients", ordinary.size), reference: ordinary.peakMiB},
		{name: sprintf("peak memory, %d clients", larger.size), value: larger.peakMiB, unit: "MiB", against: sprintf("%d clients", flood.size), reference: flood.peakMiB, target: atMost(1.5)},
		{name: "refused then", value: float64(larger.refused.Load()), unit: "requests", against: "sent", reference: float64(larger.size * larger.rounds), percent: true},
		{name: "slowest /healthz then", value: milliseconds(larger.slowestCheck), unit: "ms"},
	}, nil
}

// A clientGroup is clients who send their requests back to back, and ignore Retry-After.
type clientGroup struct {
	size     int
	rounds   int
	board    *board
	users    []user
	requests []loadRequest

	refused      atomic.Int64
	peakMiB      float64
	slowestCheck time.Duration
}

type loadRequest struct {
	route, body string
	success     int
}

// requestsOn has one each of what costs most memory: a large body, and a password to hash.
func requestsOn(b *board) []loadRequest {
	requests := []loadRequest{
		{fmt.Sprintf("POST /columns/%d/cards", b.columns[0]), `{"title":"Large"` + strings.Repeat(" ", 200_000) + "}", http.StatusCreated},
		{"POST /auth/login", "", http.StatusUnauthorized},
	}
	for _, c := range b.cards[:4] {
		requests = append(requests,
			loadRequest{fmt.Sprintf("GET /boards/%d/view", b.id), "", http.StatusOK},
			loadRequest{fmt.Sprintf("POST /cards/%d/move", c.ID), fmt.Sprintf(`{"column_id":%d}`, b.columns[1]), http.StatusOK})
	}
	return requests
}

// run uses an instance of its own, since a process's peak memory cannot be reset.
func (c *clientGroup) run(ctx context.Context, env *environment) error {
	defer env.cleanUp()
	instance, err := env.serve(ctx)
	if err != nil {
		return err
	}
	clients := make([]*client, c.size)
	for i := range clients {
		if clients[i], err = env.connect(ctx, instance, c.users[i%len(c.users)]); err != nil {
			return err
		}
		// Each connection is used at once, or the server would give up on it before the last is open.
		if _, err := clients[i].send("GET /healthz", ""); err != nil {
			return err
		}
	}
	watcher, err := env.connect(ctx, instance, env.team[0])
	if err != nil {
		return err
	}

	sending, stop := context.WithCancelCause(ctx)
	var senders sync.WaitGroup
	for i, sender := range clients {
		senders.Go(func() {
			for round := 0; round < c.rounds && sending.Err() == nil; round++ {
				if err := c.sendOne(sender, i+round); err != nil {
					stop(err)
				}
			}
		})
	}
	go func() {
		senders.Wait()
		stop(nil)
	}()
	if err := c.checkHealth(sending, watcher); err != nil {
		return err
	}
	if err := context.Cause(sending); !errors.Is(err, context.Canceled) {
		return err
	}

	kib, err := instance.memory("VmHWM")
	c.peakMiB = kib / 1024
	_, recovery := watcher.move(c.board.cards[0].ID, c.board.done(), 0)
	return errors.Join(err, recovery)
}

func (c *clientGroup) sendOne(sender *client, number int) error {
	request := c.requests[number%len(c.requests)]
	if request.success == http.StatusUnauthorized { // a different account each time, or the throttle would skip the hashing
		request.body = fmt.Sprintf(`{"email":"nobody-%d@example.com","password":"a wrong password"}`, number)
	}
	response, err := sender.send(apiRoute(request.route), request.body)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", request.route, err)
	case response.StatusCode == request.success:
	case (response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable) && response.Header.Get("Retry-After") != "":
		c.refused.Add(1)
	default:
		return fmt.Errorf("%s answered %s", request.route, response.Status)
	}
	return nil
}

func (c *clientGroup) checkHealth(ctx context.Context, watcher *client) error {
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		began := time.Now()
		response, err := watcher.send("GET /healthz", "")
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			return errors.New("/healthz answered " + response.Status)
		}
		c.slowestCheck = max(c.slowestCheck, time.Since(began))
	}
	return nil
}

// send is call for any path and any status. It accepts compression, as browsers do, and keeps no body.
func (c *client) send(route, body string) (head http.Response, err error) {
	if err := c.conn.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
		return head, err
	}
	if _, err := fmt.Fprintf(c.conn, "%s HTTP/1.1\r\n%sAccept-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s", route, c.headers, len(body), body); err != nil {
		return head, err
	}
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return head, err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return *response, err
}

func apiRoute(route string) string { return strings.Replace(route, " ", " /api/v1", 1) }
