package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Ten of each kind: those that wait for another event, for a column that no card enters, and for a new card; those that
// moves do set off, but whose filter no card passes; and timed ones whose time has not come.
const addIdleRules = `
	WITH made AS MATERIALIZED (SELECT create_label($1, $2, 'unused') AS label, create_column($1, $2, 'Unused') AS unused)
	SELECT create_rule($1, $2, 'Idle', trigger, condition, '[{"type": "comment", "body": "Matched"}]')
	FROM made, generate_series(1, 10) n, LATERAL (SELECT ($3::bigint[])[1 + n % cardinality($3)]) AS entered (id), LATERAL (VALUES
		(jsonb_build_object('type', 'card.labeled', 'label_id', label), '{}'::jsonb),
		(jsonb_build_object('type', 'card.moved', 'column_id', unused), '{}'),
		('{"type": "card.created"}', '{}'),
		(jsonb_build_object('type', 'card.moved', 'column_id', entered.id), jsonb_build_object('label', ARRAY[label::text])),
		(jsonb_build_object('type', 'card.stayed', 'column_id', entered.id, 'days', 3650), '{}')
	) AS rule (trigger, condition)`

// measureAutomation compares moves on a board that has 50 rules, none of which matches, with moves on its twin that has none.
func measureAutomation(ctx context.Context, env *environment) ([]measure, error) {
	period := time.Duration(env.size(4, 1)) * time.Second
	group, err := env.startMovers(ctx, []int{cardsPerBoard, cardsPerBoard}, 1)
	if err != nil {
		return nil, err
	}
	boards, err := list[int64](ctx, env, "SELECT id FROM boards ORDER BY id")
	if err != nil {
		return nil, err
	}
	const plain, ruled = 0, 1
	if _, err := env.db.Exec(ctx, addIdleRules, env.team[0].id, boards[ruled], group[0].boards[ruled].columns); err != nil {
		return nil, err
	}

	var measures []measure
	for _, trial := range []struct {
		name    string
		clients int
	}{{"32 clients' moves with 50 rules that do not match", moveClients}, {"one client's moves with those rules", 1}} {
		probes := make([]probe, len(boards))
		for i := range boards {
			probes[i] = env.timeMoves(ctx, group[:trial.clients].only(i, 0), period)
		}
		times, err := medians(env.size(1, 0), env.size(5, 1), probes...)
		if err != nil {
			return measures, err
		}
		measures = append(measures, measure{
			name: trial.name, value: times[ruled], unit: "ms", against: "with no rules", reference: times[plain], target: under(1.1),
		})
	}
	return measures, errors.Join(group.checkPlacements(ctx, env), env.checkRulesWereIdle(ctx))
}

func (env *environment) checkRulesWereIdle(ctx context.Context) error {
	var active, runs int
	err := env.db.QueryRow(ctx, "SELECT (SELECT count(*) FROM board_rules WHERE NOT paused), (SELECT count(*) FROM rule_runs)").Scan(&active, &runs)
	if err == nil && (active != 50 || runs != 0) {
		return fmt.Errorf("%d rules were active and ran %d times, want 50 that never ran", active, runs)
	}
	return err
}
