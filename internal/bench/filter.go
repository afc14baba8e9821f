package main

import (
	"context"
	"fmt"
	"net/url"
	"slices"
)

// A selection is a request's query, and SQL of our own for the cards c that it must find.
type selection struct {
	name      string
	query     string
	condition string
	target    target
}

func measureFilter(ctx context.Context, env *environment) ([]measure, error) {
	b, err := env.largeBoard(ctx)
	if err != nil {
		return nil, err
	}
	labels, err := list[int64](ctx, env, "SELECT id FROM labels WHERE board_id = $1 ORDER BY id", b.id)
	if err != nil {
		return nil, err
	}
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	label, assignee, common := withLabel("label", labels[1], atMost(10)), withAssignee(env.team[1]), withText("common word", "invoice", atMost(10))
	rare := withText("rare word", "zeppelin", atMost(10))
	overdue := selection{"overdue", "due=overdue", `c.due_date < current_date AND EXISTS (
		SELECT FROM memberships m JOIN columns col ON col.id = m.column_id WHERE m.card_id = c.id AND col.kind <> 'done')`, atMost(10)}
	combined := selection{
		"label, assignee and word", label.query + "&" + assignee.query + "&" + common.query,
		label.condition + " AND " + assignee.condition + " AND " + common.condition, atMost(10),
	}

	var trials []trial
	for _, s := range []selection{label, assignee, overdue, rare, common, combined, withLabel("broad label", labels[0], target{})} {
		matching, err := list[int64](ctx, env, "SELECT id FROM cards c WHERE board_id = $1 AND "+s.condition, b.id)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{sprintf("open by %s (%d cards)", s.name, len(matching)), open(owner, b, s.query, len(matching)), s.target})
	}
	for _, s := range []selection{
		rare, common, withText("absent word", "quokka", atMost(10)), withText("3 CJK characters", "請求書", atMost(10)),
		withText("1 character", "e", atMost(10)), withText("2 characters", "ze", atMost(10)),
		withText("2 absent characters", "qz", atMost(10)), withText("2 CJK characters", "請求", atMost(10)),
	} {
		matching, err := list[int64](ctx, env, "SELECT id FROM cards c WHERE "+s.condition+" ORDER BY id")
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{sprintf("search, %s (%d cards)", s.name, len(matching)), search(owner, s.query, matching), s.target},
			trial{"  in every kind", searchEverything(owner, s.query, len(matching)), s.target})
	}
	return env.compare(trial{name: "plain open", probe: open(owner, b, "", len(b.cards))}, trials...)
}

func withLabel(name string, id int64, goal target) selection {
	return selection{name, fmt.Sprint("label=", id), fmt.Sprintf("c.id IN (SELECT card_id FROM card_labels WHERE label_id = %d)", id), goal}
}

func withAssignee(u user) selection {
	return selection{"assignee", fmt.Sprint("assignee=", u.id), fmt.Sprintf("c.id IN (SELECT card_id FROM card_assignees WHERE user_id = %d)", u.id), atMost(10)}
}

func withText(name, text string, goal target) selection {
	return selection{name, "q=" + url.QueryEscape(text), fmt.Sprintf("strpos(lower(c.title || ' ' || c.description), '%s') > 0", text), goal}
}

// search is a probe that expects a page of cards from among the sorted ids.
func search(c *client, query string, matching []int64) probe {
	return get(c, "/search?"+query, func(found page) error {
		if want := min(len(matching), pageSize); len(found.Cards) != want {
			return fmt.Errorf("found %d cards, want %d", len(found.Cards), want)
		}
		for _, c := range found.Cards {
			if _, matches := slices.BinarySearch(matching, c.ID); !matches {
				return fmt.Errorf("found card %d, which does not match", c.ID)
			}
		}
		return nil
	})
}
