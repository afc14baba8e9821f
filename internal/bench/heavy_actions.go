package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"example.com/laneway/internal/api"
)

func (t *actionEnv) seconds(full int) time.Duration {
	return time.Duration(t.size(full, 1)) * time.Second
}

// ask sends one request as the boards' owner. The body may be nil.
func (t *actionEnv) ask(ctx context.Context, method, path string, body map[string]any, reply any) error {
	owner, err := t.connect(ctx, t.instance, t.team[0])
	if err != nil {
		return err
	}
	var text []byte
	if body != nil {
		text = api.JSON(body)
	}
	_, err = owner.call(method, path, text, reply)
	return err
}

// staleSaves sends short saves that must each be merged with a checklist of a megabyte.
func staleSaves(role string, count, success int) func(context.Context, *actionEnv) error {
	return func(ctx context.Context, t *actionEnv) error {
		e := newEdits(t.size(38_000, 2000), 20)
		var note struct{ ID int64 }
		if err := t.ask(ctx, http.MethodPost, fmt.Sprint("/boards/", t.boards[0].id, "/notes"), map[string]any{"title": "a", "body": e.base}, &note); err != nil {
			return err
		}
		path := fmt.Sprint("/notes/", note.ID)
		if err := t.ask(ctx, http.MethodPut, path, map[string]any{"version": 1, "body": e.theirs}, nil); err != nil {
			return err
		}
		savers, err := t.addUsers(ctx, 1)
		if err != nil {
			return err
		}
		if err := t.addMembers(ctx, t.boards[0], role, savers); err != nil {
			return err
		}
		return t.flood(ctx, savers[0], count, 0, "PUT "+path, `{"version":1,"body":"short"}`, success)
	}
}

func shortSearches(ctx context.Context, t *actionEnv) error {
	return t.flood(ctx, t.team[0], t.size(500, 50), time.Second/50, "GET /search?q=zq", "", http.StatusOK)
}

func atOnce(count int, route string) func(context.Context, *actionEnv) error {
	return func(ctx context.Context, t *actionEnv) error {
		return t.flood(ctx, t.team[0], count, 0, fmt.Sprintf(route, t.boards[0].id), "", http.StatusOK)
	}
}

// slowExports reads two at a megabyte a second, for a while.
func slowExports(ctx context.Context, t *actionEnv) error {
	var readers errgroup.Group
	for range 2 {
		reader, err := t.connect(ctx, t.instance, t.team[0])
		if err != nil {
			return err
		}
		readers.Go(func() error {
			fmt.Fprintf(reader.conn, "GET /api/v1/boards/%d/export HTTP/1.1\r\nConnection: close\r\n%s\r\n", t.boards[0].id, reader.headers)
			if err := reader.conn.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
				return err
			}
			for start := time.Now(); time.Since(start) < t.seconds(20); time.Sleep(time.Second / 10) {
				if _, err := io.CopyN(io.Discard, reader.replies, 100_000); err != nil && !errors.Is(err, io.EOF) {
					return err
				}
			}
			return nil
		})
	}
	return readers.Wait()
}

// stalledUploads also has another user import a file meanwhile.
func stalledUploads(ctx context.Context, t *actionEnv) error {
	for range 64 {
		sender, err := t.connect(ctx, t.instance, t.team[2])
		if err != nil {
			return err
		}
		fmt.Fprintf(sender.conn, "POST /api/v1/imports HTTP/1.1\r\n%sContent-Length: 1000000\r\n\r\nName\n", sender.headers)
	}
	time.Sleep(t.seconds(5))
	return t.importFile(ctx, t.instance, stageDates(100, 4, 20), 100, 4)
}

// movesBesideOpenTransaction keeps moving cards while a snapshot stops their old rows from being removed.
func movesBesideOpenTransaction(ctx context.Context, t *actionEnv) error {
	analyst, err := pgx.Connect(ctx, t.url)
	if err != nil {
		return err
	}
	defer analyst.Close(ctx)
	if _, err := analyst.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM analytics.boards"); err != nil {
		return err
	}
	var movers errgroup.Group
	for i := range 8 {
		mover, err := t.connect(ctx, t.instance, t.team[0])
		if err != nil {
			return err
		}
		move := moveBackAndForth(mover, t.boards[1], &t.boards[1].cards[i])
		movers.Go(func() (err error) {
			for start := time.Now(); time.Since(start) < t.seconds(50) && err == nil; {
				_, err = move()
			}
			return err
		})
	}
	return movers.Wait()
}

func deleteBehindSlowWebhook(ctx context.Context, t *actionEnv) error {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(50 * time.Millisecond) }))
	defer receiver.Close()
	b, err := t.seedBoard(ctx, t.size(20_000, 500))
	if err != nil {
		return err
	}
	path, ids := fmt.Sprint("/boards/", b.id), api.Map(b.cards[:500], func(c card) int64 { return c.ID })
	if err := t.ask(ctx, http.MethodPost, path+"/webhooks", map[string]any{"url": receiver.URL}, nil); err != nil {
		return err
	}
	if err := t.ask(ctx, http.MethodPost, path+"/batch/archive", map[string]any{"card_ids": ids}, nil); err != nil {
		return err
	}
	if err := t.awaitSQL(ctx, "SELECT EXISTS (SELECT FROM webhook_deliveries WHERE attempts > 0)"); err != nil {
		return err
	}
	return t.delete(ctx, b)
}

// deleteBoards also has a member of them, and of the bystander's board, change their name meanwhile.
func deleteBoards(ctx context.Context, t *actionEnv) error {
	renamed := make(chan error, 1)
	member, err := t.connect(ctx, t.instance, t.team[2])
	if err != nil {
		return err
	}
	time.AfterFunc(100*time.Millisecond, func() {
		_, err := member.call(http.MethodPatch, "/me", []byte(`{"name":"Renamed"}`), nil)
		renamed <- err
	})
	return errors.Join(t.delete(ctx, t.boards...), <-renamed)
}

// delete deletes the boards at once, and waits until their rows are gone.
func (t *actionEnv) delete(ctx context.Context, boards ...*board) error {
	var deletions errgroup.Group
	for _, b := range boards {
		owner, err := t.connect(ctx, t.instance, t.team[0])
		if err != nil {
			return err
		}
		deletions.Go(func() error {
			_, archiving := owner.call(http.MethodPost, fmt.Sprint("/boards/", b.id, "/archive"), nil, nil)
			_, deleting := owner.call(http.MethodDelete, fmt.Sprint("/boards/", b.id), nil, nil)
			return errors.Join(archiving, deleting)
		})
	}
	if err := deletions.Wait(); err != nil {
		return err
	}
	return t.awaitSQL(ctx, "SELECT NOT EXISTS (SELECT FROM boards WHERE deleted_at IS NOT NULL)")
}

func (t *actionEnv) awaitSQL(ctx context.Context, condition string) error {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Minute)
	defer cancel()
	for met := false; !met; time.Sleep(100 * time.Millisecond) {
		if err := t.db.QueryRow(ctx, condition).Scan(&met); err != nil {
			return err
		}
	}
	return nil
}

// measureLargest imports a file that is near the limits of size, cards and items all at once.
func measureLargest(ctx context.Context, env *environment) ([]measure, error) {
	const stages = 5
	cards := env.size(250_000, 2500)
	file := stageDates(cards, stages, 108)
	return env.measureDuring(ctx, nil, []heavyAction{{
		name: sprintf("importing %d cards in %d MiB", cards, len(file)>>20),
		run: func(ctx context.Context, t *actionEnv) error {
			return t.importFile(ctx, t.instance, file, cards, stages)
		},
	}})
}
