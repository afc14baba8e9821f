package faults

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/testkit"
)

// A routine is work that a board does by itself.
type routine struct {
	name string
	// table gets a row with each piece of the work.
	table string
	// prompt gives it something to do.
	prompt func()
	// check waits until the work is done, and returns what was lost or doubled.
	check func() []string
}

// A trigger that waits for this lock holds a routine's write where the test wants it.
const gate = `
	CREATE OR REPLACE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
	BEGIN
		PERFORM pg_advisory_xact_lock_shared(1, 1);
		RETURN NULL;
	END $$;
	CREATE CONSTRAINT TRIGGER gate AFTER INSERT ON %s DEFERRABLE INITIALLY %s
		FOR EACH ROW WHEN (current_automation() IS NOT NULL) EXECUTE FUNCTION wait_at_gate()`

func TestAutomationIsNeitherLostNorDoubled(t *testing.T) {
	t.Parallel()
	r := start(t, *seed)
	killInstance := func(on *instance) { on.kill() }
	routines := []routine{r.eventRules(), r.timedRule(), r.recurringCards()}
	for _, work := range routines {
		r.strike(work, "IMMEDIATE", killInstance)
		r.strike(work, "DEFERRED", killInstance) // the commit has been sent, so it can succeed unheard
		r.strike(work, "DEFERRED", func(*instance) { r.crashDatabase(r.killOwnBackend) })
	}
	for _, work := range routines {
		testkit.Equal(t, work.name, work.check(), nil)
	}
	testkit.Equal(t, "replies and logs", r.journal.findings(), nil)
	r.db.CheckInvariants()

	r.db.Exec("DELETE FROM comments WHERE id = (SELECT min(id) FROM comments WHERE body = 'started')")
	r.db.Exec("SELECT add_comment($1, min(card_id), 'overdue') FROM comments WHERE body = 'overdue'", r.owner.id)
	testkit.Equal(t, "findings after losing one action and doubling another", len(routines[0].check())+len(routines[1].check()), 2)

	r.db.Exec("UPDATE occurrences SET card_id = NULL WHERE schedule_id = (SELECT min(id) FROM schedules)")
	testkit.Equal(t, "findings after parting an occurrence from its card", len(routines[2].check()), 2)
}

// strike brings a fault while an instance is in the middle of a routine's write.
func (r *run) strike(work routine, when string, fault func(*instance)) {
	ctx := r.t.Context()
	holder, err := pgx.Connect(ctx, r.db.cluster.URL())
	testkit.Check(r.t, err)
	defer holder.Close(ctx)
	_, err = holder.Exec(ctx, fmt.Sprintf(gate, work.table, when)+"; SELECT pg_advisory_lock(1, 1)")
	testkit.Check(r.t, err)

	work.prompt()
	var waiting []string
	r.await(work.name+" are held in a write", func() bool {
		waiting = testkit.Column[string](r.db.SQL, `
			SELECT application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE locktype = 'advisory' AND (classid, objid, objsubid) = (1, 1, 2) AND NOT granted`)
		return len(waiting) > 0
	})
	target := r.instances[slices.IndexFunc(r.instances, func(i *instance) bool { return i.name == waiting[0] })]
	fault(target)
	_ = holder.Close(context.WithoutCancel(ctx)) // a crash has closed it already
	if target.address.Load() == "" {
		target.start()
	}
	testkit.Equal(r.t, work.name, work.check(), nil)
	r.db.Exec("DROP TRIGGER gate ON " + work.table)
}

// eventRules are a chain of two, set off by people who move cards on every instance.
func (r *run) eventRules() routine {
	board := r.quiet
	r.addRule(board, JSON{"type": "card.moved", "column_id": board.Doing}, JSON{"type": "comment", "body": "started"}, JSON{"type": "move", "column_id": board.Done})
	r.addRule(board, JSON{"type": "card.moved", "column_id": board.Done}, JSON{"type": "comment", "body": "finished"})
	cards := testkit.Column[int64](r.db.SQL, "SELECT create_card($1, $2, 'Moved') FROM generate_series(1, 30)", r.owner.id, board.Todo)
	var movers sync.WaitGroup
	r.t.Cleanup(movers.Wait)
	return routine{
		name: "rules on events", table: "comments",
		prompt: func() {
			for seat, writer := range r.writers {
				movers.Go(func() {
					for i := seat; i < len(cards); i += writerCount {
						for _, column := range []int64{board.Todo, board.Doing} {
							writer.retry(r.instances[seat%instanceCount], func(on *instance) reply { return writer.send(on, move(cards[i], column, 0).request) })
						}
					}
				})
			}
		},
		check: func() []string {
			movers.Wait()
			r.await("the rules have caught up", func() bool {
				return testkit.Value[bool](r.db.SQL, `
					SELECT c.rev > b.rev FROM record_cursors c JOIN boards b ON b.id = c.board_id WHERE b.id = $1 AND reader = 'automation'`, board.ID)
			})
			return testkit.Column[string](r.db.SQL, `
				SELECT format('card %s entered column %s %s times, and has %s comments for it', id, column_id, entries, comments)
				FROM unnest($1::bigint[]) AS card (id), (VALUES ($2::bigint, 'started'), ($3::bigint, 'finished')) AS rule (column_id, body),
				LATERAL (SELECT count(*) FROM memberships m WHERE m.card_id = card.id AND m.column_id = rule.column_id) AS e (entries),
				LATERAL (SELECT count(*) FROM comments m WHERE m.card_id = card.id AND m.body = rule.body) AS c (comments)
				WHERE entries <> comments OR entries = 0`, cards, board.Doing, board.Done)
		},
	}
}

func (r *run) timedRule() routine {
	board := r.unwatched
	r.addRule(board, JSON{"type": "card.due"}, JSON{"type": "comment", "body": "overdue"})
	nextMinute := func() { r.db.Exec("SELECT enqueue_job('run_timed_rules', '{}') FROM generate_series(1, 2)") }
	return routine{
		name: "timed rules", table: "comments",
		prompt: func() {
			r.db.Exec(`SELECT edit_card($1, create_card($1, $2, 'Late'), '{"due_date": "2020-01-01"}') FROM generate_series(1, 25)`, r.owner.id, board.Todo)
			nextMinute()
		},
		check: func() []string {
			nextMinute()
			r.await("no card waits for the timed rule", func() bool {
				return testkit.Value[int](r.db.SQL, "SELECT count(*) FROM board_rules, occasions_of_rule(id, NULL, 1) WHERE timed") == 0
			})
			return testkit.Column[string](r.db.SQL, "SELECT format('card %s has %s comments', id, comment_count) FROM cards WHERE title = 'Late' AND comment_count <> 1")
		},
	}
}

func (r *run) addRule(board testkit.Board, when JSON, actions ...JSON) {
	body := JSON{"name": r.newName(), "when": when, "actions": actions}
	rep := r.owner.send(r.instances[0], request{route: fmt.Sprintf("POST /boards/%d/rules", board.ID), body: body})
	testkit.Equal(r.t, "adding a rule", rep.outcome, done)
}
