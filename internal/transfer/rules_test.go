package transfer_test

import (
	"bytes"
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/testkit"
)

func TestRulesArrivePausedAndNameTheNewBoardsThings(t *testing.T) {
	app, owner := start(t)
	owner.NewLabel(owner.NewBoard("Shifts the ids"), "Other")
	board := owner.NewBoard("Board")
	gone := owner.NewLabel(board, "Gone")
	owner.NewLabel(board, "Bug")
	owner.NewField(board, "Size", "select", "Small", "Large")
	owner.NewField(board, "Cost", "number")
	owner.NewCard(board.Todo, "Epic")
	owner.Do(fmt.Sprintf("POST /boards/%d/card-templates", board.ID), JSON{"name": "Release"}).OK()

	sentenceOn := func(id int64) JSON {
		b := testkit.Call[api.Board](owner, fmt.Sprintf("GET /boards/%d", id), nil)
		bug := testkit.Value[int64](app.SQL, "SELECT id FROM labels WHERE board_id = $1 AND name = 'Bug'", id)
		size, cost, text := b.Fields[0], b.Fields[1], func(id int64) []string { return []string{fmt.Sprint(id)} }
		return JSON{
			"name": "Everything", "when": JSON{"type": "card.created", "column_id": b.Columns[0].ID},
			"filter": JSON{
				"label": append(text(bug), "none"), "assignee": text(owner.ID), "column": text(b.Columns[1].ID),
				"parent": text(owner.Cards(b.Columns[0].ID, "")[0].ID), "not": []string{fmt.Sprint("field:", cost.ID), "label"},
				"field": []string{fmt.Sprint(size.ID, ":", size.Options[1].ID), fmt.Sprint(cost.ID, ":2")},
			},
			"actions": []JSON{
				{"type": "move", "column_id": b.Columns[2].ID}, {"type": "label", "label_id": bug}, {"type": "assign", "user_id": owner.ID},
				{"type": "set_field", "field_id": size.ID, "value": "Large"},
				{"type": "add_checklist", "template_id": testkit.Value[int64](app.SQL, "SELECT id FROM card_templates WHERE board_id = $1", id)},
			},
		}
	}
	create := func(boardID int64, rule JSON) automation.Rule {
		return testkit.Call[automation.Rule](owner, fmt.Sprintf("POST /boards/%d/rules", boardID), rule)
	}
	create(board.ID, sentenceOn(board.ID))
	create(board.ID, JSON{"name": "Broken", "when": JSON{"type": "card.labeled", "label_id": gone}, "actions": []JSON{{"type": "archive"}}})
	owner.Do(fmt.Sprintf("DELETE /labels/%d", gone), nil).OK()

	again := checkRoundTrip(owner, board.ID)
	rules := testkit.Call[automation.RuleList](owner, fmt.Sprintf("GET /boards/%d/rules", again.ID), nil).Rules
	testkit.Equal(t, "states", api.Map(rules, func(r automation.Rule) string { return fmt.Sprint(r.Name, " ", r.Paused, " ", r.Problem) }),
		[]string{"Everything true ", "Broken true The rule names a label that this board does not have."})
	testkit.Equal(t, "the sentence", rules[0].RuleSentence, create(again.ID, sentenceOn(again.ID)).RuleSentence)
	copied := testkit.Call[api.Board](owner, "POST /boards/copy", JSON{"board_id": board.ID, "with_cards": true})
	rule := testkit.Call[automation.RuleList](owner, fmt.Sprintf("GET /boards/%d/rules", copied.ID), nil).Rules[0]
	testkit.Equal(t, "in a copy", []any{rule.Paused, rule.RuleSentence}, []any{true, create(copied.ID, sentenceOn(copied.ID)).RuleSentence})
	testkit.Equal(t, "runs", testkit.Value[int](app.SQL, "SELECT count(*) FROM rule_runs"), 0)

	for good, bad := range map[string]string{`"type":"archive"`: `"type":"explode"`, `"type":"card.labeled"`: `"type":"card.due"`} {
		wrong := bytes.Replace(exportBoard(owner, board.ID, "json"), []byte(good), []byte(bad), 1)
		testkit.Equal(t, bad, owner.Do("POST /imports", wrong).Status, http.StatusUnprocessableEntity)
	}
}

func TestARuleFollowsAnImportedNameToItsMember(t *testing.T) {
	app, owner := start(t)
	ann := app.User("Ann Lee")
	_, board := importBoard(owner, "", crew)
	rake := owner.Cards(board.Columns[0].ID, "q=Rake")[0].ID
	owner.Do(fmt.Sprintf("POST /cards/%d/copy", rake), JSON{"title": "Again"}).OK()
	route := fmt.Sprintf("/boards/%d/rules", board.ID)
	rule := JSON{
		"name": "Hers", "when": JSON{"type": "card.priority_set"}, "filter": JSON{"assignee": []string{"name:Lee  Ann"}},
		"actions": []JSON{{"type": "archive"}},
	}
	owner.Do("POST "+route, rule).OK()
	matchPeople(owner, board.ID, JSON{"name": "Lee, Ann", "user_id": ann.ID}).OK()
	owner.Do("POST "+route, rule).OK()

	both := fmt.Sprintf("[name:Lee  Ann %d]", ann.ID)
	rules := testkit.Call[automation.RuleList](owner, "GET "+route, nil).Rules
	testkit.Equal(t, "conditions", api.Map(rules, func(r automation.Rule) string { return fmt.Sprint(r.Filter.Assignees) }), []string{both, both})
	testkit.Equal(t, "her cards, and the copy of one", assignedTo(ann, board, "me"), "Mow Rake Again")
	owner.Edit(rake, JSON{"priority": "low"})
	testkit.Eventually(t, "the rule has run", func() bool { return owner.Card(rake).ArchivedAt != nil })
}
