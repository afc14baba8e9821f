package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

const openClients = 32

// measureOpens has different members open one board again and again.
func measureOpens(ctx context.Context, env *environment) ([]measure, error) {
	period := env.ratePeriod()
	pgbench, _, err := env.pgbench(ctx, openClients, period)
	if err != nil {
		return nil, err
	}
	boards, err := env.seedBoards(ctx, cardsPerBoard)
	if err != nil {
		return nil, err
	}
	b := boards[0]
	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}
	var compressed, plain, unshared openers
	for _, role := range []string{"owner", "editor", "commenter", "viewer"} {
		users, err := env.addUsers(ctx, openClients/4)
		if err == nil {
			err = env.addMembers(ctx, b, role, users)
		}
		if err != nil {
			return nil, err
		}
		for _, u := range users {
			c, err := env.connectForLater(ctx, instance, u)
			if err != nil {
				return nil, err
			}
			browser := &client{conn: c.conn, replies: c.replies, headers: c.headers + "Accept-Encoding: gzip, deflate, br, zstd\r\n"}
			plain = append(plain, &opener{client: c, board: b, role: role})
			compressed = append(compressed, &opener{client: browser, board: b, role: role, gzipped: true})
			// Negating a filter that is not set changes no card, but makes a view of one's own.
			unshared = append(unshared, &opener{client: browser, board: b, role: role, gzipped: true, query: fmt.Sprintf("?not=field:%d", u.id)})
		}
	}
	mover, err := env.connectForLater(ctx, instance, env.team[0])
	if err != nil {
		return nil, err
	}
	move := moveBackAndForth(mover, b, &b.cards[0])

	return env.compareWithPgbench(pgbench,
		trial{sprintf("opens of %d cards", cardsPerBoard), compressed.openFor(period, nil), atLeast(0.40)},
		trial{"the same, not compressed", plain.openFor(period, nil), atLeast(0.40)},
		trial{"the same, while someone moves a card without pause", compressed.openFor(period, move), target{}},
		trial{"the same, when no two can share a read", unshared.openFor(period, move), target{}},
	)
}

type opener struct {
	client  *client
	board   *board
	query   string
	role    string
	gzipped bool
	last    []byte   // the reply before
	unread  [][]byte // replies that differed from the one before, to be checked once the clock has stopped
}

type openers []*opener

// openFor is a probe of opens a second. It repeats meanwhile, unless that is nil, on a client of its own.
func (group openers) openFor(period time.Duration, meanwhile probe) probe {
	return func() (float64, error) {
		var beside errgroup.Group
		if meanwhile != nil {
			beside.Go(func() error {
				_, err := repeat([]probe{meanwhile}, period, func(step probe) error {
					_, err := step()
					return err
				})()
				return err
			})
		}
		rate, err := repeat(group, period, (*opener).open)()
		err = errors.Join(err, beside.Wait())
		for _, o := range group {
			err = errors.Join(err, o.check())
		}
		return rate, err
	}
}

func (o *opener) open() error {
	const mostUnread = 20 // checking takes longer than opening
	_, err := o.client.call(http.MethodGet, fmt.Sprintf("/boards/%d/view%s", o.board.id, o.query), nil, nil)
	if reply := o.client.buffer.Bytes(); err == nil && !bytes.Equal(reply, o.last) {
		o.last = bytes.Clone(reply)
		o.unread = append(o.unread[max(0, len(o.unread)+1-mostUnread):], o.last)
	}
	return err
}

func (o *opener) check() (err error) {
	for _, text := range o.unread {
		if o.gzipped {
			if text, err = gunzip(text); err != nil {
				return err
			}
		}
		var reply struct {
			view

			Board struct {
				Role string `json:"role"`
			} `json:"board"`
		}
		if err := errors.Join(json.Unmarshal(text, &reply), hasFullPages(o.board, len(o.board.cards))(reply.view)); err != nil {
			return err
		}
		if reply.Board.Role != o.role {
			return fmt.Errorf("a member with the role %s was told %q", o.role, reply.Board.Role)
		}
	}
	o.unread = nil
	return nil
}

func gunzip(compressed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
