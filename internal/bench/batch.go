package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
)

const batchSize = 1_000

// A newCard is a card's body. Each of its fields must come back in the reply.
type newCard map[string]any

func measureBatch(ctx context.Context, env *environment) ([]measure, error) {
	b, err := env.seedBoardWith(ctx, env.size(10_000, batchSize+1), true)
	if err != nil {
		return nil, err
	}
	full, err := list[newCard](ctx, env, `
		SELECT jsonb_build_object(
			'title', pg_temp.title(n), 'description', pg_temp.title(n + 1) || E'.\n\n- [ ] ' || pg_temp.title(n + 2),
			'priority', pg_temp.one_of('{urgent,high,medium,low}'), 'start_date', current_date, 'due_date', current_date + 7 + n % 90, 'estimate', n % 13,
			'label_ids', labels[1 + n % 19:2 + n % 19], 'assignee_ids', ARRAY[people[1 + n % 10]],
			'fields', jsonb_build_object(fields[1], pg_temp.one_of('{Trivial,Minor,Major}'), fields[4], n))
		FROM generate_series(1, $2::integer) AS n, (SELECT
			ARRAY(SELECT id FROM labels WHERE board_id = $1 ORDER BY id) AS labels,
			ARRAY(SELECT user_id FROM members WHERE board_id = $1) AS people,
			ARRAY(SELECT id FROM custom_fields WHERE board_id = $1 ORDER BY id) AS fields) board`, b.id, batchSize)
	if err != nil {
		return nil, err
	}
	if err := env.analyze(ctx); err != nil {
		return nil, err
	}
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	bare := make([]newCard, len(full))
	for i, c := range full {
		bare[i] = newCard{"title": c["title"]}
	}
	moved := b.cards[0]
	times, err := medians(env.size(3, 1), env.size(15, 3),
		medianOf(moveBackAndForth(owner, b, &moved)),
		medianOf(createEach(owner, b, bare)), medianOf(createEach(owner, b, full)), createAll(owner, b, bare), createAll(owner, b, full),
		moveAll(owner, b, b.cards[1:batchSize+1]))
	if err != nil {
		return nil, err
	}
	return []measure{
		{name: "create a card with only a title", value: times[1], unit: "ms", against: "plain move", reference: times[0]},
		{name: "create a full card", value: times[2], unit: "ms", against: "plain move", reference: times[0]},
		{name: "create 1,000 cards with only titles", value: times[3], unit: "ms", against: "one such card", reference: times[1]},
		{name: "create 1,000 full cards", value: times[4], unit: "ms", against: "one such card", reference: times[2], target: under(100)},
		{name: "move 1,000 cards", value: times[5], unit: "ms", against: "plain move", reference: times[0]},
	}, nil
}

// medianOf steadies a short probe that takes turns with long ones.
func medianOf(take probe) probe {
	return func() (float64, error) {
		times, err := medians(3, 21, take)
		if err != nil {
			return 0, err
		}
		return times[0], nil
	}
}

// createEach is a probe that creates the next of the cards by itself.
func createEach(c *client, b *board, cards []newCard) probe {
	next := 0
	return func() (float64, error) {
		next = (next + 1) % len(cards)
		body, err := json.Marshal(cards[next])
		if err != nil {
			return 0, err
		}
		var made newCard
		took, err := c.call(http.MethodPost, fmt.Sprintf("/columns/%d/cards", b.columns[0]), body, &made)
		if err != nil {
			return 0, err
		}
		return milliseconds(took), cards[next].check(made)
	}
}

func createAll(c *client, b *board, cards []newCard) probe {
	return func() (float64, error) {
		var batch, made struct {
			Cards []newCard `json:"cards"`
		}
		for _, each := range cards {
			placed := newCard{"column_id": b.columns[0]}
			maps.Copy(placed, each)
			batch.Cards = append(batch.Cards, placed)
		}
		body, err := json.Marshal(batch)
		if err != nil {
			return 0, err
		}
		took, err := c.call(http.MethodPost, fmt.Sprintf("/boards/%d/batch/create", b.id), body, &made)
		if err == nil && len(made.Cards) != len(cards) {
			err = fmt.Errorf("a batch of %d made %d cards", len(cards), len(made.Cards))
		}
		for i := 0; err == nil && i < len(cards); i++ {
			err = cards[i].check(made.Cards[i])
		}
		return milliseconds(took), err
	}
}

// moveAll is a probe that sends each card to the end of the next column.
func moveAll(c *client, b *board, cards []card) probe {
	return func() (float64, error) {
		var moves []map[string]int64
		sent := map[int64]int64{}
		for i, each := range cards {
			cards[i].ColumnID = b.columns[(slices.Index(b.columns, each.ColumnID)+1)%len(b.columns)]
			sent[each.ID] = cards[i].ColumnID
			moves = append(moves, map[string]int64{"card_id": each.ID, "column_id": sent[each.ID]})
		}
		body, err := json.Marshal(map[string]any{"moves": moves})
		if err != nil {
			return 0, err
		}
		var reply struct{ Cards []card }
		took, err := c.call(http.MethodPost, fmt.Sprintf("/boards/%d/batch/move", b.id), body, &reply)
		found := map[int64]int64{}
		for _, each := range reply.Cards {
			found[each.ID] = each.ColumnID
		}
		if err == nil && !maps.Equal(found, sent) {
			err = errors.New("a batch's cards are not where they were moved to")
		}
		return milliseconds(took), err
	}
}

func (c newCard) check(made newCard) error {
	for field, want := range c {
		if field == "description" { // which a batch's reply leaves out
			field, want = "has_description", true
		}
		if !reflect.DeepEqual(made[field], want) {
			return fmt.Errorf("a new card's %s is %v, and not %v", field, made[field], want)
		}
	}
	return nil
}
