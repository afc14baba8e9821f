package automation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

// A world is a board, as one of its members works on it.
type world struct {
	*testkit.Client

	app   *testkit.Instance
	board testkit.Board
}

func start(t *testing.T) world {
	t.Helper()
	app, owner, board := testkit.StartWithBoard(t)
	return world{owner, app, board}
}

func (w world) as(name, role string) world {
	w.Client = w.Add(w.board, w.app.User(name), role)
	return w
}

func enters(columnID int64) JSON { return JSON{"type": "card.moved", "column_id": columnID} }
func moveTo(columnID int64) JSON { return JSON{"type": "move", "column_id": columnID} }
func say(body string) JSON       { return JSON{"type": "comment", "body": body} }

func (w world) post(rule JSON) testkit.Reply {
	return w.Do(fmt.Sprintf("POST /boards/%d/rules", w.board.ID), rule)
}

func (w world) rule(name string, when JSON, actions ...JSON) int64 {
	w.T.Helper()
	return testkit.Decode[automation.Rule](w.post(JSON{"name": name, "when": when, "actions": actions}).OK()).ID
}

func (w world) patch(ruleID int64, patch JSON) testkit.Reply {
	return w.Do(fmt.Sprintf("PATCH /rules/%d", ruleID), patch)
}

func (w world) get(ruleID int64) automation.Rule {
	w.T.Helper()
	rules := testkit.Call[automation.RuleList](w.Client, fmt.Sprintf("GET /boards/%d/rules", w.board.ID), nil).Rules
	return rules[slices.IndexFunc(rules, func(r automation.Rule) bool { return r.ID == ruleID })]
}

func (w world) move(cardID, columnID int64) { w.Move(cardID, JSON{"column_id": columnID}) }

func (w world) tag(cardID int64, tags JSON) {
	w.T.Helper()
	for kind, id := range tags {
		w.Do(fmt.Sprintf("PUT /cards/%d/%s/%d", cardID, kind, id), nil).OK()
	}
}

// settle waits until the rules have answered all that has happened, including what they did themselves.
func (w world) settle() {
	w.T.Helper()
	testkit.Eventually(w.T, "the rules are done", func() bool {
		return testkit.Value[bool](w.app.SQL, `
			SELECT NOT EXISTS (SELECT FROM record_cursors c JOIN boards b ON b.id = c.board_id WHERE c.reader = 'automation' AND c.rev <= b.rev)
			   AND NOT EXISTS (SELECT FROM river.river_job WHERE kind = 'run_timed_rules' AND finalized_at IS NULL)`)
	})
}

func (w world) comments(cardID int64) []string {
	return testkit.Column[string](w.app.SQL, "SELECT body FROM comments WHERE card_id = $1 ORDER BY id", cardID)
}

// log is oldest first.
func (w world) log(ruleID int64) []string {
	w.T.Helper()
	runs := testkit.Call[automation.RuleLog](w.Client, fmt.Sprintf("GET /rules/%d/log", ruleID), nil).Runs
	slices.Reverse(runs)
	return api.Map(runs, func(run automation.RuleRun) string {
		return strings.TrimSpace(run.CardTitle + " " + run.Outcome + " " + run.Reason)
	})
}
