package main

import (
	"context"
	"fmt"
)

// measureActivity compares a page of the record on a large board with the same on a small one.
func measureActivity(ctx context.Context, env *environment) ([]measure, error) {
	large, err := env.largeBoard(ctx)
	if err != nil {
		return nil, err
	}
	small, err := env.seedBoards(ctx, cardsPerBoard)
	if err != nil {
		return nil, err
	}
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	var events, changes []trial
	for _, b := range []*board{small[0], large} {
		since, err := list[int64](ctx, env, "SELECT rev FROM boards WHERE id = $1", b.id)
		if err != nil {
			return nil, err
		}
		for _, c := range b.cards[:pageSize] {
			if _, err := env.db.Exec(ctx, "UPDATE cards SET blocked = NOT blocked WHERE id = $1", c.ID); err != nil {
				return nil, err
			}
		}
		events = append(events, trial{
			name: sprintf("activity of %d cards", len(b.cards)), target: atMost(2),
			probe: get(owner, fmt.Sprintf("/boards/%d/activity", b.id), func(p struct{ Events []any }) error { return wantFullPage(len(p.Events)) }),
		})
		changes = append(changes, trial{
			name: sprintf("%d changed cards of %d", pageSize, len(b.cards)), target: atMost(2),
			probe: get(owner, fmt.Sprintf("/boards/%d/changes?since=%d", b.id, since[0]), func(p page) error { return wantFullPage(len(p.Cards)) }),
		})
	}
	measures, err := env.compare(events[0], events[1])
	if err != nil {
		return nil, err
	}
	more, err := env.compare(changes[0], changes[1])
	return append(measures, more...), err
}

func wantFullPage(items int) error {
	if items != pageSize {
		return fmt.Errorf("a page has %d items, want %d", items, pageSize)
	}
	return nil
}
