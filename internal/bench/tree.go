package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
)

const treeLevels = 8 // as deep as a tree may be

func measureTree(ctx context.Context, env *environment) ([]measure, error) {
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}
	wide, err := env.compareDeepMove(ctx, owner, env.size(1000, 50), atMost(2))
	if err != nil {
		return nil, err
	}
	// Only in a narrow tree does one card count for enough to reach every ancestor.
	narrow, err := env.compareDeepMove(ctx, owner, 2, target{})
	if err != nil {
		return wide, err
	}
	growth, err := env.compareRuleChanges(ctx, owner)
	return slices.Concat(wide, narrow, growth), err
}

// compareDeepMove makes the first card of each level the parent of the whole next level.
func (env *environment) compareDeepMove(ctx context.Context, owner *client, width int, goal target) ([]measure, error) {
	b, err := env.seedTree(ctx, treeLevels*width, func(i int) int { return (i/width - 1) * width })
	if err != nil {
		return nil, err
	}
	plain, leaf, parent := &b.cards[1], &b.cards[len(b.cards)-1], b.cards[(treeLevels-2)*width]
	siblings := b.cards[(treeLevels-1)*width:]

	moveLeaf := moveBackAndForth(owner, b, leaf)
	checkParent := get(owner, fmt.Sprint("/cards/", parent.ID), func(got struct {
		Done int `json:"children_done"`
	}) error {
		done := 0
		for _, c := range siblings {
			if c.ColumnID == b.done() {
				done++
			}
		}
		if got.Done != done {
			return fmt.Errorf("%d children are done, want %d", got.Done, done)
		}
		return nil
	})
	return env.compare(trial{name: "plain move", probe: moveBackAndForth(owner, b, plain)}, trial{
		name: sprintf("move under %d levels of %d", treeLevels, width), target: goal,
		probe: func() (float64, error) {
			took, err := moveLeaf()
			if err == nil {
				_, err = checkParent()
			}
			return took, err
		},
	})
}

// compareRuleChanges allows ten times the cards fifteen times the time, which leaves room
// for noise and for caches, and none for quadratic growth.
func (env *environment) compareRuleChanges(ctx context.Context, owner *client) ([]measure, error) {
	small := env.size(10_000, 500)
	var probes []probe
	for _, cards := range []int{small, 10 * small} {
		b, err := env.seedTree(ctx, cards, func(i int) int { return (i+9)/10 - 1 }) // one root, and ten children each
		if err != nil {
			return nil, err
		}
		probes = append(probes, env.changeRule(ctx, owner, b))
	}
	times, err := medians(1, env.size(5, 1), probes...)
	if err != nil {
		return nil, err
	}
	return []measure{{
		name: sprintf("rule change on %d cards", 10*small), value: times[1], unit: "ms",
		against: sprintf("%d cards", small), reference: times[0], target: atMost(15),
	}}, nil
}

// changeRule is a probe that switches between two rules that give different figures.
func (env *environment) changeRule(ctx context.Context, owner *client, b *board) probe {
	rule, next := "count", "estimate"
	return func() (float64, error) {
		rule, next = next, rule
		took, err := owner.call(http.MethodPatch, fmt.Sprint("/boards/", b.id), fmt.Appendf(nil, `{"rollup":%q}`, rule), nil)
		if err != nil {
			return 0, err
		}
		stale, err := list[int64](ctx, env, `
			SELECT c.id FROM cards c JOIN rollups r ON r.card_id = c.id JOIN child_links link ON link.card_id = c.id
			WHERE c.board_id = $1 AND link.progress <> rollup_progress(r, $2)`, b.id, rule)
		if len(stale) > 0 {
			return 0, fmt.Errorf("the %s rule did not reach %d parents, such as card %d", rule, len(stale), stale[0])
		}
		return milliseconds(took), err
	}
}

// seedTree takes the index of each card's parent, which is negative for none.
func (env *environment) seedTree(ctx context.Context, cards int, parentOf func(i int) int) (*board, error) {
	b, err := env.seedBoard(ctx, cards)
	if err != nil {
		return nil, err
	}
	var children, parents []int64
	for i, c := range b.cards {
		if parent := parentOf(i); parent >= 0 {
			children, parents = append(children, c.ID), append(parents, b.cards[parent].ID)
		}
	}
	_, err = env.db.Exec(ctx, `
		UPDATE cards SET parent_id = link.parent_id FROM unnest($1::bigint[], $2::bigint[]) AS link (id, parent_id) WHERE cards.id = link.id`,
		children, parents)
	if err != nil {
		return nil, fmt.Errorf("link the cards: %w", err)
	}
	return b, env.analyze(ctx)
}
