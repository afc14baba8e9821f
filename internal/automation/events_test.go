package automation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/testkit"
)

func TestEachTriggerAnswersItsOwnEventsOnce(t *testing.T) {
	w := start(t)
	w.app.Sibling()
	bug, other := w.NewLabel(w.board, "Bug"), w.NewLabel(w.board, "Other")
	field, systems := w.NewField(w.board, "Systems", "multi_select", "Web", "Phone")
	checkbox, approved := w.NewField(w.board, "Approved", "checkbox")
	earlier := w.NewCard(w.board.Todo, "Earlier").ID
	w.rule("Keeps a cursor", enters(w.board.Todo), say("back"))
	w.move(earlier, w.board.Doing)
	for name, when := range map[string]JSON{
		"created":  {"type": "card.created", "column_id": w.board.Todo},
		"moved":    enters(w.board.Doing),
		"labeled":  {"type": "card.labeled", "label_id": bug},
		"urgent":   {"type": "card.priority_set", "priority": "urgent"},
		"web":      {"type": "card.field_set", "field_id": field.ID, "value": []string{"web"}},
		"unticked": {"type": "card.field_set", "field_id": checkbox.ID, "value": false},
		"tasks":    {"type": "card.tasks_done"},
		"children": {"type": "card.children_done"},
	} {
		w.rule(name, when, say(name))
	}
	w.post(JSON{"name": "Filtered", "when": JSON{"type": "card.moved"}, "filter": JSON{"q": "second"}, "actions": []JSON{say("filtered")}}).OK()
	w.Do(fmt.Sprintf("PATCH /field-options/%d", field.Options[0].ID), JSON{"name": "Site"}).OK()

	id := w.NewCard(w.board.Todo, "Card").ID
	w.move(id, w.board.Doing)
	w.Move(id, JSON{"column_id": w.board.Doing, "before_id": earlier})
	w.tag(id, JSON{"labels": other})
	w.tag(id, JSON{"labels": bug})
	w.Do(fmt.Sprintf("DELETE /cards/%d/labels/%d", id, bug), nil).OK()
	for _, patch := range []JSON{
		{"priority": "low"}, {"priority": "urgent"}, {"priority": nil},
		{"fields": JSON{systems: []string{"Phone"}}}, {"fields": JSON{systems: []string{"Phone", "Site"}}}, {"fields": JSON{systems: []string{"Site"}}},
		{"fields": JSON{approved: true}}, {"fields": JSON{approved: nil}}, {"fields": JSON{approved: true}}, {"fields": JSON{approved: false}}, {"fields": JSON{approved: nil}},
	} {
		w.Edit(id, patch)
	}
	for _, text := range []string{"- [x] a\n- [ ] b", "- [x] a\n- [x] b", "- [x] a\n- [x] b\n- [x] c"} {
		w.Edit(id, JSON{"description": text, "version": w.Card(id).Version})
	}
	children := w.NewCards(w.board.Doing, "First", "Second")
	for _, child := range children {
		w.Edit(child, JSON{"parent_id": id})
	}
	for _, child := range children {
		w.move(child, w.board.Done)
	}

	w.settle()
	testkit.Equal(t, "the card", w.comments(id), []string{"created", "moved", "labeled", "urgent", "web", "unticked", "unticked", "tasks", "children"})
	testkit.Equal(t, "the others", api.Map(append(children, earlier), w.comments), [][]string{{}, {"filtered"}, {}})
}

func TestAConditionTakesTheBoardsFilters(t *testing.T) {
	w := start(t)
	size, sizeKey := w.NewField(w.board, "Size", "select", "Large")
	cost, costKey := w.NewField(w.board, "Cost", "number")
	large := fmt.Sprint(size.ID, ":", size.Options[0].ID)
	for name, filter := range map[string]JSON{
		"urgent":     {"priority": []string{"urgent"}},
		"not urgent": {"priority": []string{"urgent"}, "not": []string{"priority"}},
		"blocked":    {"blocked": "true"},
		"large":      {"field": []string{large}},
		"not large":  {"field": []string{large}, "not": []string{fmt.Sprint("field:", size.ID)}},
		"costly":     {"field": []string{fmt.Sprint(cost.ID, ":10..")}},
	} {
		w.post(JSON{"name": name, "when": enters(w.board.Doing), "filter": filter, "actions": []JSON{say(name)}}).OK()
	}
	ids := w.NewCards(w.board.Todo, "Full", "Bare")
	w.Edit(ids[0], JSON{"priority": "urgent", "fields": JSON{sizeKey: "Large", costKey: 12}})
	w.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", ids[0], ids[1]), nil).OK()
	said := func(id int64) []string {
		w.move(id, w.board.Doing)
		w.settle()
		return slices.Sorted(slices.Values(w.comments(id)))
	}
	testkit.Equal(t, "comments", api.Map(ids, said), [][]string{{"blocked", "costly", "large", "urgent"}, {"not large", "not urgent"}})
}

func TestEachActionIsDoneInTheRulesName(t *testing.T) {
	w := start(t)
	mover := w.as("Mover", "editor")
	bug, old := w.NewLabel(w.board, "Bug"), w.NewLabel(w.board, "Old")
	size, sizeKey := w.NewField(w.board, "Size", "select", "Large")
	review, reviewKey := w.NewField(w.board, "Review", "date")
	template := testkit.Call[struct{ ID int64 }](w.Client, fmt.Sprintf("POST /boards/%d/card-templates", w.board.ID),
		JSON{"name": "Release", "title": "Release", "description": "Steps\n\n- [ ] Tag"}).ID
	w.Do(fmt.Sprintf("POST /boards/%d/webhooks", w.board.ID), JSON{"url": w.app.URL + "/nowhere"}).OK()
	id := w.NewCard(w.board.Todo, "Card").ID
	w.tag(id, JSON{"labels": old, "assignees": w.ID})
	w.rule("Prepare", enters(w.board.Doing),
		JSON{"type": "unassign"}, JSON{"type": "assign"}, JSON{"type": "label", "label_id": bug}, JSON{"type": "unlabel", "label_id": old},
		JSON{"type": "set_priority", "priority": "high"}, JSON{"type": "set_field", "field_id": size.ID, "value": "large"},
		JSON{"type": "set_date", "date": "due_date", "days": 30}, JSON{"type": "set_date", "field_id": review.ID, "days": 30},
		JSON{"type": "add_checklist", "template_id": template}, moveTo(w.board.Done))
	w.rule("Tidy", enters(w.board.Done), say("Done, @"+w.Handle), JSON{"type": "archive"})

	mover.move(id, w.board.Doing)
	w.settle()
	card := w.Card(id)
	due := card.ArchivedAt.UTC().AddDate(0, 0, 30).Format(time.DateOnly)
	testkit.Equal(t, "the card",
		[]any{card.AssigneeIDs, card.LabelIDs, *card.Priority, *card.DueDate, testkit.FieldsOf(t, card.Card), card.Description, card.ColumnID},
		[]any{[]int64{mover.ID}, []int64{bug}, "high", due, JSON{sizeKey: "Large", reviewKey: due}, "- [ ] Tag", w.board.Done})

	w.app.SQL.NotifyWatchers()
	testkit.Eventually(t, "a webhook names the rule", func() bool {
		return testkit.Value[bool](w.app.SQL, `SELECT EXISTS (
			SELECT FROM webhook_deliveries WHERE event @> '{"type": "card.archived", "data": {"via": "Rule “Tidy”"}}' AND NOT event -> 'data' ? 'actor')`)
	})
	for route, reader := range map[string]world{
		fmt.Sprintf("GET /cards/%d/history", id): w, fmt.Sprintf("GET /cards/%d/comments", id): w,
		fmt.Sprintf("GET /boards/%d/activity", w.board.ID): w, "GET /inbox": mover,
	} {
		body := string(reader.Do(route, nil).OK().Body)
		testkit.Equal(t, route+" names the rule", strings.Contains(body, "Rule “Tidy”"), true)
	}
	testkit.Equal(t, "told directly", testkit.Column[string](w.app.SQL,
		"SELECT kind || ' by ' || actor_name FROM inbox_items WHERE kind IN ('assignment', 'mention') ORDER BY id"),
		[]string{"assignment by Rule “Prepare”", "mention by Rule “Tidy”"})
	testkit.Equal(t, "who moved it", testkit.Column[string](w.app.SQL,
		"SELECT concat(moved_by, moved_by_name) FROM memberships WHERE card_id = $1 ORDER BY id", id),
		[]string{fmt.Sprint(w.ID), fmt.Sprint(mover.ID), "Rule “Prepare”"})
}

// Other products have crashed on this rule.
func TestArchivingWhenMoved(t *testing.T) {
	w := start(t)
	archive := w.rule("Archive", JSON{"type": "card.moved"}, JSON{"type": "archive"})
	late := w.rule("Too late", JSON{"type": "card.moved"}, say("hello"))
	id := w.NewCard(w.board.Todo, "Card").ID
	w.move(id, w.board.Done)
	w.settle()
	testkit.Equal(t, "archived", w.Card(id).ArchivedAt != nil, true)
	w.Do(fmt.Sprintf("POST /cards/%d/restore", id), nil).OK()
	w.settle()
	testkit.Equal(t, "logs", [][]string{w.log(archive), w.log(late)}, [][]string{{"Card done"}, {"Card refused The card is archived. Restore it first."}})
}

func TestChainsEnd(t *testing.T) {
	w := start(t)
	there, back := w.rule("There", enters(w.board.Doing), moveTo(w.board.Done)), w.rule("Back", enters(w.board.Done), moveTo(w.board.Doing))
	id := w.NewCard(w.board.Todo, "Card").ID
	for range 2 {
		w.move(id, w.board.Todo)
		w.move(id, w.board.Doing)
		w.settle()
	}
	const repeat = "Card stopped It had already run in this chain of rules."
	testkit.Equal(t, "a loop", [][]string{w.log(there), w.log(back)}, [][]string{{"Card done", repeat, "Card done", repeat}, {"Card done", "Card done"}})

	// The rule at the join is set off by both branches of one chain.
	labels := api.Map([]int{0, 1, 2, 3, 4, 5, 6}, func(i int) int64 { return w.NewLabel(w.board, fmt.Sprint(i)) })
	join := w.rule("Join", JSON{"type": "card.labeled"}, say("once"))
	var last int64
	for i, label := range labels[1:] {
		last = w.rule("Step", JSON{"type": "card.labeled", "label_id": labels[i]}, JSON{"type": "label", "label_id": label})
	}
	w.tag(id, JSON{"labels": labels[0]})
	w.settle()
	testkit.Equal(t, "labels", w.Card(id).LabelIDs, labels[:6])
	testkit.Equal(t, "the sixth step", w.log(last), []string{"Card stopped A chain of rules stops after 5 steps."})
	testkit.Equal(t, "the join", []any{w.comments(id), len(w.log(join))}, []any{[]string{"once"}, 6})
}

func TestFinishingClimbsATreeAcrossBoards(t *testing.T) {
	w := start(t)
	far := w
	far.board = w.NewBoard("Far")
	ids, epic := w.NewCards(w.board.Todo, "Task", "Story"), w.NewCard(far.board.Todo, "Epic").ID
	w.Edit(ids[0], JSON{"parent_id": ids[1]})
	w.Edit(ids[1], JSON{"parent_id": epic})
	for _, each := range []world{w, far} {
		each.rule("Finish", JSON{"type": "card.children_done"}, moveTo(each.board.Done))
	}
	w.rule("Done", enters(w.board.Doing), moveTo(w.board.Done))
	w.move(ids[0], w.board.Doing)
	w.settle()
	testkit.Equal(t, "done", [][]string{w.Titles(w.board.Done), w.Titles(far.board.Done)}, [][]string{{"Task", "Story"}, {"Epic"}})
}

func TestARefusalIsLoggedAndUndoesOnlyTheRule(t *testing.T) {
	w := start(t)
	w.Do(fmt.Sprintf("PATCH /columns/%d", w.board.Done), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	rule := w.rule("On", enters(w.board.Doing), say("moved on"), moveTo(w.board.Done))
	ids := w.NewCards(w.board.Todo, "First", "Second")
	for _, id := range ids {
		w.move(id, w.board.Doing)
	}
	w.settle()
	const full = "“Done” is full: its limit is 1."
	testkit.Equal(t, "the log", w.log(rule), []string{"First done", "Second refused " + full})
	testkit.Equal(t, "what is left", []any{w.Titles(w.board.Doing), w.comments(ids[1]), w.get(rule).LastRefusal}, []any{[]string{"Second"}, []string{}, full})

	w.move(ids[0], w.NewBoard("Private").Todo)
	testkit.Equal(t, "a card that has left", w.log(rule)[0], "done")
}

func TestALargeCommandIsAnsweredInSeveralWrites(t *testing.T) {
	w := start(t)
	w.app.Sibling()
	w.post(JSON{"name": "Odd", "when": JSON{"type": "card.created"}, "filter": JSON{"q": "odd"}, "actions": []JSON{say("hello")}}).OK()
	w.app.SQL.Exec("SELECT create_card($1, $2, CASE n % 2 WHEN 1 THEN 'odd' ELSE 'even' END) FROM generate_series(1, 250) n", w.ID, w.board.Todo)
	w.settle()
	testkit.Equal(t, "comments", testkit.Tally(testkit.Column[string](w.app.SQL, "SELECT title || comment_count FROM cards")), map[string]int{"odd1": 125, "even0": 125})
	testkit.Equal(t, "several writes", testkit.Value[int](w.app.SQL, "SELECT count(DISTINCT rev) FROM rule_runs") > 1, true)

	rule := testkit.Value[int64](w.app.SQL, "SELECT id FROM board_rules")
	first := testkit.Call[automation.RuleLog](w.Client, fmt.Sprintf("GET /rules/%d/log?limit=100", rule), nil)
	rest := testkit.Call[automation.RuleLog](w.Client, fmt.Sprintf("GET /rules/%d/log?cursor=%s", rule, *first.NextCursor), nil)
	testkit.Equal(t, "the log's pages", []int{len(first.Runs), len(rest.Runs)}, []int{100, 25})
}
