package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
)

// measureSearch searches a board with a comment on each card, and times a comment there against a move.
func measureSearch(ctx context.Context, env *environment) ([]measure, error) {
	b, err := env.seedBoard(ctx, env.size(100_000, 2500))
	if err != nil {
		return nil, err
	}
	if _, err := list[int64](ctx, env, `
		INSERT INTO comments (card_id, author_name, body)
		SELECT id, 'Someone', 'As agreed on the call: ' || title || CASE WHEN number % 2500 = 13 THEN ' by dirigible' ELSE '' END
		FROM cards WHERE board_id = $1 RETURNING id`, b.id); err != nil {
		return nil, err
	}
	if err := env.analyze(ctx); err != nil {
		return nil, err
	}
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	var trials []trial
	for _, s := range []struct{ name, text string }{
		{"rare word in comments", "dirigible"}, {"common word in comments", "agreed"}, {"absent word", "quokka"},
		{"1 character", "e"}, {"2 absent characters", "qz"},
	} {
		counts, err := list[int](ctx, env, `
			SELECT (SELECT count(*) FROM cards WHERE strpos(lower(title || ' ' || description), $1) > 0)
			     + (SELECT count(*) FROM comments WHERE strpos(lower(body), $1) > 0)`, s.text)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{sprintf("search everything, %s (%d hits)", s.name, counts[0]), searchEverything(owner, "q="+url.QueryEscape(s.text), counts[0]), atMost(10)})
	}
	searches, err := env.compare(trial{name: "plain open", probe: open(owner, b, "", len(b.cards))}, trials...)
	if err != nil {
		return nil, err
	}

	comment := func() (float64, error) {
		body := `{"body":"I tried this on staging, and the invoice still shows last month's total. Could you look at the cache before the launch?"}`
		took, err := owner.call(http.MethodPost, fmt.Sprint("/cards/", b.cards[1].ID, "/comments"), []byte(body), nil)
		return milliseconds(took), err
	}
	writes, err := env.compare(trial{name: "a move", probe: moveBackAndForth(owner, b, &b.cards[0])}, trial{name: "a comment", probe: comment})
	return append(searches, writes...), err
}

func searchEverything(c *client, query string, matching int) probe {
	return get(c, "/search?in=card,comment,note,file&"+query, func(found struct{ Hits []struct{} }) error {
		if want := min(matching, pageSize); len(found.Hits) != want {
			return fmt.Errorf("found %d hits, want %d", len(found.Hits), want)
		}
		return nil
	})
}
