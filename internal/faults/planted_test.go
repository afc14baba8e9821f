package faults

import (
	"slices"
	"strings"

	"example.com/laneway/internal/testkit"
)

// A plantedFault does real damage to the running system, which its checker and no other must report.
type plantedFault struct {
	name, checker string
	plant         func(r *run, on *instance)
}

var planted = []plantedFault{
	{"an acknowledged comment is lost", "lost creates", func(r *run, on *instance) {
		r.db.Exec("DELETE FROM comments WHERE id = $1", r.owner.newComment(r.plainCard()).settle(on))
	}},
	{"an acknowledged move is lost", "card histories", func(r *run, on *instance) {
		id := r.plainCard()
		r.owner.retryCard(on, move(id, r.unwatched.Done, 0))
		r.db.Exec("SELECT move_card($1, $2, $3)", r.owner.id, id, r.unwatched.Todo)
	}},
	{"a key is forgotten before its create is repeated", "surplus creates", func(r *run, on *instance) {
		c := r.catch(on, r.unwatched.Todo, beforeReply)
		c.cut()
		<-c.answered
		r.db.Exec("DELETE FROM idempotency_keys WHERE key = $1", c.key)
		c.settle(on.next())
	}},
	{"a column miscounts", "counts", func(r *run, _ *instance) {
		r.db.Exec("UPDATE column_counts SET cards = cards + 1 WHERE column_id = $1", r.bulky.Done)
	}},
	{"a roll-up misses a change", "roll-ups", func(r *run, on *instance) {
		parent := r.plainCard()
		r.owner.newCard(r.unwatched.Done, parent).settle(on)
		r.db.Exec("UPDATE rollups SET done = 0 WHERE card_id = $1", parent)
	}},
	{"a hard limit lets a card in", "WIP limits", func(r *run, on *instance) {
		r.db.Exec("UPDATE columns SET wip_limit = 1, wip_mode = 'hard' WHERE id = $1", r.unwatched.Doing)
		defer r.breakRule("add_to_column_count", "= 'hard'", "IS NULL")()
		first := r.owner.newCard(r.unwatched.Doing, 0).settle(on)
		r.owner.newCard(r.unwatched.Doing, 0).settle(on)
		r.owner.retryCard(on, move(first, r.unwatched.Todo, 0))
	}},
	{"the version check is dropped", "card histories", func(r *run, on *instance) {
		id := r.plainCard()
		base := *r.owner.cardIn(r.owner.retryCard(on, readCard(id)))
		defer r.breakRule("write_card_fields", "_versions IS NOT NULL", "false")()
		r.owner.retryCard(on, retitle(id, base, "first"))
		r.owner.retryCard(on.next(), retitle(id, base, "second"))
	}},
	{"a lease is given twice", "lease histories", func(r *run, on *instance) {
		defer r.breakRule("refuse_if_leased", "IF FOUND", "IF false")()
		r.await("two take a lease within its term", func() bool {
			canvas := r.owner.newCanvas(on, r.quiet.ID)
			first, second := (&drawer{client: r.writers[0], canvas: canvas}).take(on), (&drawer{client: r.writers[1], canvas: canvas}).take(on.next())
			return first.outcome == done && second.outcome == done && second.answered < first.sent+leaseTerm
		})
	}},
	{"an announcement is swallowed", "screens", func(r *run, on *instance) {
		id := r.owner.newCard(r.quiet.Todo, 0).settle(on)
		r.staleScreens() // waits until they show it
		defer r.breakRule("announce", "IF _rev IS NULL", "IF false")()
		r.owner.retryCard(on, estimate(id, 5))
	}},
	{"a rule fails, and the answer is 500", "replies and logs", func(r *run, on *instance) {
		id := r.plainCard()
		defer r.breakRule("edit_card", "RETURN true", "RAISE 'planted'")()
		r.await("the failure is both answered and logged", func() bool {
			r.owner.send(on, estimate(id, 1).request)
			findings := strings.Join(r.journal.findings(), "\n")
			return strings.Contains(findings, "with 500") && strings.Contains(findings, "logged")
		})
	}},
}

// plantFaults shows that the checkers can fail. Damage is not undone, so only new findings count.
func (r *run) plantFaults() {
	var known []string
	for _, p := range planted {
		p.plant(r, r.instances[0])
		var alarmed []string
		for checker, findings := range r.check() {
			if findings = slices.DeleteFunc(findings, func(f string) bool { return slices.Contains(known, f) }); len(findings) > 0 {
				alarmed, known = append(alarmed, checker), append(known, findings...)
				r.t.Logf("planted: %s\nfound by %s: %.200s", p.name, checker, findings[0])
			}
		}
		testkit.Equal(r.t, "checkers that notice when "+p.name, alarmed, []string{p.checker})
	}
	for checker := range checkers {
		if !slices.ContainsFunc(planted, func(p plantedFault) bool { return p.checker == checker }) {
			r.t.Errorf("no fault is planted for the checker of %s", checker)
		}
	}
}

func (r *run) plainCard() int64 { return r.owner.newCard(r.unwatched.Todo, 0).settle(r.instances[0]) }

// breakRule replaces some text in a SQL function.
func (r *run) breakRule(function, text, with string) (mend func()) {
	definition := testkit.Value[string](r.db.SQL, "SELECT pg_get_functiondef($1::regproc)", function)
	if !strings.Contains(definition, text) {
		r.t.Fatalf("%s no longer says %q, so this fault must be planted another way", function, text)
	}
	r.db.Exec(strings.ReplaceAll(definition, text, with))
	return func() { r.db.Exec(definition) }
}
