package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

const cardsPerDay = 6 // as the web app asks

// Each layout comes with a query of our own for its first page, from the cards c that pass the filter.
var layoutPages = []struct {
	name, route string
	from, to    int // in days from today
	query       string
}{
	{"table", "list?sort=priority", 0, 0, fmt.Sprint("SELECT id FROM c ORDER BY priority DESC NULLS LAST, id LIMIT ", pageSize)},
	{"table by a field", "list?sort=field:{Cost}", 0, 0, fmt.Sprint("SELECT id FROM c ORDER BY (field_values -> '{Cost}')::numeric, id LIMIT ", pageSize)},
	{"calendar", fmt.Sprint("calendar?from={from}&to={to}&limit=", cardsPerDay), -14, 27, fmt.Sprint(`
		SELECT id FROM (SELECT id, due_date, row_number() OVER (PARTITION BY due_date ORDER BY id) AS n FROM c) ranked
		WHERE due_date BETWEEN '{from}' AND '{to}' AND n <= `, cardsPerDay, " ORDER BY due_date, id")},
	{"timeline", "timeline?from={from}&to={to}", -7, 34, fmt.Sprint(`
		SELECT id FROM c WHERE (start_date <= '{to}' OR due_date <= '{to}') AND (start_date >= '{from}' OR due_date >= '{from}')
		ORDER BY least(start_date, due_date), id LIMIT `, pageSize)},
}

// layoutTrials reads each layout's first page, of all cards and by a common and a rare option. ids is for the filters.
func (env *environment) layoutTrials(ctx context.Context, c *client, b *board, ids *strings.Replacer) ([]trial, error) {
	day := func(days int) string { return time.Now().AddDate(0, 0, days).Format(time.DateOnly) }
	var trials []trial
	for _, layout := range layoutPages {
		days := strings.NewReplacer("{from}", day(layout.from), "{to}", day(layout.to))
		for _, s := range []selection{{"all cards", "", "true", atMost(5)}, commonOption, rareOption} {
			want, err := list[int64](ctx, env,
				"WITH c AS (SELECT * FROM cards c WHERE board_id = $1 AND "+ids.Replace(s.condition)+") "+ids.Replace(days.Replace(layout.query)), b.id)
			if err != nil {
				return nil, err
			}
			path := fmt.Sprintf("/boards/%d/%s&%s", b.id, ids.Replace(days.Replace(layout.route)), ids.Replace(s.query))
			trials = append(trials, trial{sprintf("%s of %s (%d shown)", layout.name, s.name, len(want)), firstPage(c, path, want), s.target})
		}
	}
	return trials, nil
}

// firstPage is a probe that expects these cards, in one list or day after day.
func firstPage(c *client, path string, want []int64) probe {
	return get(c, path, func(got struct {
		Cards []card `json:"cards"`
		Days  []page `json:"days"`
	}) error {
		for _, day := range got.Days {
			got.Cards = append(got.Cards, day.Cards...)
		}
		if !slices.EqualFunc(got.Cards, want, func(c card, id int64) bool { return c.ID == id }) {
			return fmt.Errorf("these %d cards are not the first %d", len(got.Cards), len(want))
		}
		return nil
	})
}
