package main

import (
	"context"
	"fmt"
	"slices"
)

// trialsAcrossBoards times the first pages of views over every board in the database, which are all the owner's.
func (env *environment) trialsAcrossBoards(ctx context.Context, owner *client) ([]trial, error) {
	const appPageSize = 100
	colleague := env.team[1].id
	views := []struct{ name, query, rest string }{
		{"overdue", "due=overdue", "AND c.due_date < current_date ORDER BY c.due_date, c.id"},
		{
			"a colleague's", fmt.Sprintf("state=open&assignee=%d", colleague),
			fmt.Sprintf("AND c.id IN (SELECT card_id FROM card_assignees WHERE user_id = %d) ORDER BY c.due_date, c.id", colleague),
		},
		{"by priority", "state=open&sort=priority", "ORDER BY c.priority DESC NULLS LAST, c.id"},
	}

	var trials []trial
	for _, v := range views {
		want, err := list[int64](ctx, env, fmt.Sprintf(`
			SELECT c.id FROM cards c JOIN memberships m ON m.card_id = c.id JOIN columns col ON col.id = m.column_id
			WHERE col.kind <> 'done' %s LIMIT %d`, v.rest, appPageSize))
		if err != nil {
			return nil, err
		}
		firstPage := get(owner, fmt.Sprintf("/all-cards?limit=%d&%s", appPageSize, v.query), func(p page) error {
			if !slices.EqualFunc(p.Cards, want, func(c card, id int64) bool { return c.ID == id }) {
				return fmt.Errorf("these are not the first %d cards of the view", len(want))
			}
			return nil
		})
		trials = append(trials, trial{"first page across boards: " + v.name, firstPage, atMost(5)})
	}
	return trials, nil
}
