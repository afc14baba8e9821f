package main

import (
	"context"
	"errors"
	"time"
)

// measureWatchers compares moves on a board or card that 1,000 people watch with moves on its twin, where they are only members.
func measureWatchers(ctx context.Context, env *environment) ([]measure, error) {
	period := time.Duration(env.size(4, 1)) * time.Second
	group, err := env.startMovers(ctx, []int{cardsPerBoard, cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	boards, err := list[int64](ctx, env, "SELECT id FROM boards ORDER BY id")
	if err != nil {
		return nil, err
	}
	watchers, err := env.addUsers(ctx, 1000)
	for _, id := range boards {
		err = errors.Join(err, env.addMembers(ctx, &board{id: id}, "viewer", watchers))
	}
	if err != nil {
		return nil, err
	}

	const plain, watched = 0, 1
	var measures []measure
	for _, trial := range []struct {
		name    string
		clients int
		cards   int // of each client; 0 for all that it has
		watch   string
	}{
		// In this order, since the server would close the connections of clients that waited through a trial.
		{"32 clients' moves on a board with 1,000 watchers", moveClients, 0, `
			INSERT INTO board_watches (board_id, user_id) SELECT board_id, user_id FROM members WHERE board_id = $1 AND role = 'viewer'`},
		{"one client's moves of a card with 1,000 watchers", 1, 1, `
			WITH stopped AS (DELETE FROM board_watches)
			INSERT INTO card_watches (card_id, user_id)
			SELECT (SELECT id FROM cards WHERE board_id = $1 ORDER BY number LIMIT 1), user_id FROM members WHERE board_id = $1 AND role = 'viewer'`},
	} {
		if _, err := env.db.Exec(ctx, trial.watch, boards[watched]); err != nil {
			return measures, err
		}
		probes := make([]probe, len(boards))
		for i := range boards {
			probes[i] = env.timeMoves(ctx, group[:trial.clients].only(i, trial.cards), period)
		}
		times, err := medians(env.size(1, 0), env.size(5, 1), probes...)
		if err = errors.Join(err, env.checkWatchersHeard(ctx, len(watchers))); err != nil {
			return measures, err
		}
		measures = append(measures, measure{
			name: trial.name, value: times[watched], unit: "ms", against: "without them", reference: times[plain], target: under(1.1),
		})
	}
	return measures, group.checkPlacements(ctx, env)
}

// timeMoves is a probe of a move's mean time, in milliseconds.
func (env *environment) timeMoves(ctx context.Context, group movers, period time.Duration) probe {
	move := group.moveFor(period)
	return func() (float64, error) {
		rate, err := move()
		// So that what is left to do for one board does not fall in another's period.
		return 1000 * float64(len(group)) / rate, errors.Join(err, env.awaitCursors(ctx))
	}
}

func (env *environment) awaitCursors(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	for ; ; time.Sleep(50 * time.Millisecond) {
		behind, err := list[int64](ctx, env, "SELECT c.id FROM record_cursors c JOIN boards b ON b.id = c.board_id WHERE c.rev <= b.rev")
		if err != nil || len(behind) == 0 {
			return err
		}
	}
}

// checkWatchersHeard also marks their items read, for the next check.
func (env *environment) checkWatchersHeard(ctx context.Context, watchers int) error {
	heard, err := list[int64](ctx, env, `
		WITH marked AS (UPDATE inbox_items SET read_at = now() WHERE read_at IS NULL RETURNING user_id, board_id)
		SELECT DISTINCT user_id FROM marked JOIN members USING (user_id, board_id) WHERE role = 'viewer'`)
	if err == nil && len(heard) != watchers {
		return errors.New(sprintf("%d of %d watchers heard of the moves", len(heard), watchers))
	}
	return err
}
