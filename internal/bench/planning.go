package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

func measurePlanning(ctx context.Context, env *environment) ([]measure, error) {
	b, err := env.seedBoardWith(ctx, env.size(100_000, 2_000), true)
	if err != nil {
		return nil, err
	}
	bare, err := env.seedBoards(ctx, len(b.cards))
	if err != nil {
		return nil, err
	}
	// ids turns {Severity} into that field's id, and {Minor} into that option's.
	pairs, err := list[string](ctx, env, `
		SELECT unnest(ARRAY['{' || name || '}', id::text])
		FROM (SELECT id, name FROM custom_fields UNION ALL SELECT id, name FROM field_options) named`)
	if err != nil {
		return nil, err
	}
	ids := strings.NewReplacer(pairs...)
	owner, err := env.serveOwner(ctx)
	if err != nil {
		return nil, err
	}

	plain := trial{name: "plain open", probe: open(owner, b, "", len(b.cards))}
	grown, err := env.compare(
		trial{name: "no fields", probe: open(owner, bare[0], "", len(b.cards))},
		trial{sprintf("open %d cards with ten fields", len(b.cards)), plain.probe, atMost(1.2)})
	if err != nil {
		return nil, err
	}

	var trials []trial
	for _, s := range planningFilters {
		matching, err := list[int64](ctx, env, "SELECT id FROM cards c WHERE board_id = $1 AND "+ids.Replace(s.condition), b.id)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{sprintf("open by %s (%d cards)", s.name, len(matching)), open(owner, b, ids.Replace(s.query), len(matching)), s.target})
	}
	for _, s := range planningSorts {
		want, err := list[int64](ctx, env, fmt.Sprintf(`
			SELECT c.id FROM cards c JOIN memberships m ON m.card_id = c.id WHERE m.column_id = $1 ORDER BY %s LIMIT %d`,
			ids.Replace(s.order), pageSize), b.columns[0])
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{"open sorted by " + s.name, openSorted(owner, b, ids.Replace(s.sort), want), atMost(5)})
	}
	across, err := env.trialsAcrossBoards(ctx, owner)
	if err != nil {
		return nil, err
	}
	layouts, err := env.layoutTrials(ctx, owner, b, ids)
	if err != nil {
		return nil, err
	}
	compared, err := env.compare(plain, slices.Concat(trials, layouts, across)...)
	return append(grown, compared...), err
}

var (
	commonOption = selection{"a common option", "field={Severity}:{Minor}", `c.field_values ->> '{Severity}' = 'Minor'`, atMost(5)}
	rareOption   = selection{"a rare option", "field={Severity}:{Fatal}", `c.field_values ->> '{Severity}' = 'Fatal'`, atMost(5)}
)

var planningFilters = []selection{
	commonOption,
	{"not that option", "field={Severity}:{Minor}&not=field:{Severity}", `c.field_values ->> '{Severity}' IS DISTINCT FROM 'Minor'`, atMost(5)},
	rareOption,
	{"not the rare option", "field={Severity}:{Fatal}&not=field:{Severity}", `c.field_values ->> '{Severity}' IS DISTINCT FROM 'Fatal'`, atMost(5)},
	{"no option", "field={Severity}:none", `NOT c.field_values ? '{Severity}'`, atMost(5)},
	{"a multi-select", "field={Platforms}:{iOS}", `c.field_values -> '{Platforms}' ? 'iOS'`, atMost(5)},
	{"a checkbox", "field={Billable}:true", `c.field_values -> '{Billable}' = 'true'`, atMost(5)},
	{"a range of numbers", "field={Cost}:100..199", `(c.field_values -> '{Cost}')::numeric BETWEEN 100 AND 199`, atMost(5)},
	{"a date this week", "field={Promised}:week", `(c.field_values ->> '{Promised}')::date - current_date BETWEEN 0 AND 6`, atMost(5)},
	{"a common word in a text", "field={Customer}:~harbour", `c.field_values ->> '{Customer}' ILIKE '%harbour%'`, atMost(5)},
	{"a rare word in a text", "field={Customer}:~zeppelin", `c.field_values ->> '{Customer}' ILIKE '%zeppelin%'`, atMost(5)},
	{"priority", "priority=high", "c.priority = 'high'", atMost(5)},
	{"not that priority", "priority=high&not=priority", "c.priority IS DISTINCT FROM 'high'", atMost(5)},
	{"a start this week", "start=week", "c.start_date - current_date BETWEEN 0 AND 6", atMost(5)},
	{"blocked", "blocked=true", "c.blocked", atMost(5)},
	{"not blocked", "blocked=false", "NOT c.blocked", atMost(5)},
}

// Each sort comes with an ORDER BY of our own for the cards c.
var planningSorts = []struct{ name, sort, order string }{
	{"priority", "priority", "c.priority DESC NULLS LAST, c.id"},
	{"start date", "-start", "c.start_date DESC NULLS LAST, c.id DESC"},
	{"a select", "-field:{Severity}", `array_position('{Trivial,Minor,Major,Fatal}', c.field_values ->> '{Severity}') DESC NULLS LAST, c.id DESC`},
	{"a multi-select", "field:{Platforms}", `array_position('{iOS,Android,Web}', c.field_values -> '{Platforms}' ->> 0), c.id`},
	{"a number", "field:{Cost}", `(c.field_values -> '{Cost}')::numeric, c.id`},
	{"a text", "field:{Customer}", `lower(c.field_values ->> '{Customer}') COLLATE "C", c.id`},
	{"a checkbox", "field:{Billable}", `coalesce(c.field_values -> '{Billable}' = 'true', false), c.id`},
	{"a field that is nearly empty", "field:{Refund}", `(c.field_values -> '{Refund}')::numeric, c.id`},
}

// openSorted is a probe that expects these cards to lead the first column.
func openSorted(c *client, b *board, sort string, want []int64) probe {
	return openAfresh(c, b, "sort="+sort, func(v view) error {
		if !slices.EqualFunc(v.Columns[0].Cards, want, func(c card, id int64) bool { return c.ID == id }) {
			return fmt.Errorf("the first column is not in the order of %s", sort)
		}
		return nil
	})
}
