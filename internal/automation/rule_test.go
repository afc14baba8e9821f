package automation_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestARulePausesWhenItsAuthorLosesTheirRights(t *testing.T) {
	w := start(t)
	id := w.NewCard(w.board.Todo, "Card").ID
	demoted, removed, deactivated := w.as("Demoted", "editor"), w.as("Removed", "editor"), w.as("Gone", "editor")
	var rules []int64
	for _, author := range []world{demoted, removed, deactivated} {
		rules = append(rules, author.rule("Greet", JSON{"type": "card.moved"}, say(author.Name)))
	}
	w.Add(w.board, demoted.Client, "commenter")
	w.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", w.board.ID, removed.ID), nil).OK()
	w.app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", deactivated.ID)
	for i, reason := range []string{"Demoted, whose rights it used, can no longer edit the board.", "Removed, whose", "was deactivated."} {
		rule := w.get(rules[i])
		testkit.Equal(t, rule.PauseReason, rule.Paused && strings.Contains(rule.PauseReason, reason), true)
	}
	testkit.Equal(t, "cursors", testkit.Value[int](w.app.SQL, "SELECT count(*) FROM record_cursors WHERE reader = 'automation'"), 0)

	w.move(id, w.board.Doing)
	w.patch(rules[0], JSON{"paused": false}).OK()
	w.move(id, w.board.Done)
	w.settle()
	resumed := w.get(rules[0])
	testkit.Equal(t, "resumed", []any{resumed.AuthorID, resumed.PauseReason, w.comments(id)}, []any{w.ID, "", []string{"Demoted"}})

	editor := w.as("Editor", "editor")
	w.patch(rules[0], JSON{"filter": JSON{"assignee": []string{"me"}}}).OK()
	editor.patch(rules[0], JSON{"name": "Renamed"}).OK()
	testkit.Equal(t, "the author after renaming", w.get(rules[0]).AuthorID, w.ID)
	editor.patch(rules[0], JSON{"actions": []JSON{say("Mine")}}).OK()
	testkit.Equal(t, "the author after rewriting", w.get(rules[0]).AuthorID, editor.ID)
	testkit.Equal(t, "whom me stands for", fmt.Sprint(w.get(rules[0]).Filter.Assignees), fmt.Sprint([]int64{w.ID}))
}

func TestARuleSaysWhatIsGone(t *testing.T) {
	w := start(t)
	label := w.NewLabel(w.board, "Bug")
	column := w.rule("Column", enters(w.board.Doing), moveTo(w.board.Done))
	labeling := w.rule("Label", enters(w.board.Doing), JSON{"type": "label", "label_id": label})
	filtered := w.rule("Filter", enters(w.board.Doing), say("hello"))
	w.patch(filtered, JSON{"filter": JSON{"label": []string{fmt.Sprint(label)}}}).OK()
	among := w.rule("Among", enters(w.board.Doing), say("hello"))
	w.patch(among, JSON{"filter": JSON{"column": []string{fmt.Sprint(w.board.Done)}}}).OK()
	epic, leaver := w.NewCard(w.board.Todo, "Epic").ID, w.as("Leaver", "editor")
	cost, _ := w.NewField(w.board, "Cost", "number")
	under, costly := w.rule("Under", enters(w.board.Doing), say("hello")), w.rule("Costly", enters(w.board.Doing), say("hello"))
	w.patch(under, JSON{"filter": JSON{"parent": []string{fmt.Sprint(epic), "none"}}}).OK()
	w.patch(costly, JSON{"filter": JSON{"field": []string{fmt.Sprint(cost.ID, ":10..")}}}).OK()
	assigning := w.rule("Assign", enters(w.board.Doing), JSON{"type": "assign", "user_id": leaver.ID})
	w.app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", leaver.ID)
	w.Do(fmt.Sprintf("POST /cards/%d/archive", epic), nil).OK()
	w.Do(fmt.Sprintf("DELETE /cards/%d", epic), nil).OK()
	w.Do(fmt.Sprintf("DELETE /fields/%d", cost.ID), nil).OK()
	w.Do(fmt.Sprintf("POST /columns/%d/archive", w.board.Done), nil).OK()
	w.Do(fmt.Sprintf("DELETE /labels/%d", label), nil).OK()
	w.move(w.NewCard(w.board.Todo, "Card").ID, w.board.Doing)
	w.settle()
	for rule, gone := range map[int64]string{
		column: "names a column that", labeling: "names a label that", filtered: "names a label that",
		under: "names a parent that", costly: "names a field that", assigning: "has been deactivated",
	} {
		problem := w.get(rule).Problem
		testkit.Equal(t, problem, strings.Contains(problem, gone), true)
		testkit.Equal(t, "the log", w.log(rule), []string{"Card refused " + problem})
	}
	testkit.Equal(t, "a filter's column", w.get(among).Problem, w.get(column).Problem)
	w.patch(column, JSON{"paused": true}).OK()
	w.patch(column, JSON{"paused": false}).Refused(http.StatusUnprocessableEntity, "invalid")
	w.Do(fmt.Sprintf("POST /columns/%d/restore", w.board.Done), nil).OK()
	testkit.Equal(t, "once the column is back", w.get(column).Problem, "")
}

func TestARuleThatMakesNoSenseIsRefused(t *testing.T) {
	w := start(t)
	number, _ := w.NewField(w.board, "Cost", "number")
	created := JSON{"type": "card.created"}
	for want, parts := range map[string][]JSON{
		"names a column":           {created, moveTo(w.NewBoard("Other").Todo)},
		"names a member":           {created, {"type": "assign", "user_id": w.app.User("Stranger").ID}},
		"names a date field":       {created, {"type": "set_date", "field_id": number.ID}},
		"takes a number":           {created, {"type": "set_field", "field_id": number.ID, "value": "much"}},
		"needs column_id and days": {{"type": "card.stayed", "days": 3}, say("a")},
		"takes no label_id":        {{"type": "card.moved", "label_id": 1}, say("a")},
		"either date or field_id":  {created, {"type": "set_date", "days": 1}},
		"cannot be blank":          {created, say(" \n")},
		"last action":              {created, {"type": "archive"}, say("a")},
		"choose whom":              {{"type": "card.due"}, {"type": "assign"}},
	} {
		problem := w.post(JSON{"name": "Rule", "when": parts[0], "actions": parts[1:]}).Refused(http.StatusUnprocessableEntity, "invalid")
		testkit.Equal(t, problem.Detail+" says "+want, strings.Contains(problem.Detail, want), true)
	}
	for _, actions := range []any{nil, []JSON{}} {
		w.post(JSON{"name": "Rule", "when": created, "actions": actions}).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	w.app.SQL.Exec(`SELECT create_rule($1, $2, 'Rule', '{"type": "card.created"}', '{}', '[{"type": "archive"}]') FROM generate_series(1, 100)`, w.ID, w.board.ID)
	w.post(JSON{"name": "Rule", "when": created, "actions": []JSON{say("a")}}).Refused(http.StatusConflict, "too_many")
}
