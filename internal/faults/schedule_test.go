package faults

import "example.com/laneway/internal/testkit"

// recurringCards are schedules whose date has come, which several jobs look for at once.
func (r *run) recurringCards() routine {
	board := r.unwatched
	template := testkit.Value[int64](r.db.SQL, `SELECT create_card_template($1, $2, '{"name": "Recurring"}')`, r.owner.id, board.ID)
	return routine{
		name: "recurring cards", table: "cards",
		prompt: func() {
			r.db.Exec(`SELECT create_schedule($1, $2, jsonb_build_object('template_id', $3::bigint, 'column_id', $4::bigint, 'frequency', 'yearly'))
				FROM generate_series(1, 10)`, r.owner.id, board.ID, template, board.Doing)
		},
		check: func() []string {
			r.db.Exec("SELECT enqueue_job('run_schedules', '{}') FROM generate_series(1, 2)")
			r.await("no schedule is due", func() bool {
				return testkit.Value[int](r.db.SQL, "SELECT count(date_due(s, now())) FROM schedules s") == 0
			})
			return testkit.Column[string](r.db.SQL, `
				SELECT format('schedule %s made %s cards', s.id, count(o.card_id))
				FROM schedules s LEFT JOIN occurrences o ON o.schedule_id = s.id GROUP BY s.id HAVING count(o.card_id) <> 1
				UNION ALL
				SELECT format('card %s is of no occurrence', id) FROM cards
				WHERE title = 'Recurring' AND NOT EXISTS (SELECT FROM occurrences WHERE card_id = cards.id)`)
		},
	}
}
