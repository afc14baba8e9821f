package automation_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/automation"
	"example.com/laneway/internal/testkit"
)

func (w world) preview(draft JSON) int64 {
	w.T.Helper()
	return testkit.Call[automation.RulePreview](w.Client, fmt.Sprintf("POST /boards/%d/rules/preview", w.board.ID), draft).Cards
}

// tick stands for the next minute's job, and for another instance's at the same moment.
func (w world) tick() {
	w.T.Helper()
	w.app.SQL.Exec("SELECT enqueue_job('run_timed_rules', '{}') FROM generate_series(1, 2)")
	w.settle()
}

func (w world) age(days int, cardIDs ...int64) {
	w.app.SQL.Exec(`UPDATE memberships SET entered_at = entered_at - $2 * interval '1 day', left_at = left_at - $2 * interval '1 day'
		WHERE card_id = ANY ($1)`, cardIDs, days)
}

func TestARuleRunsOnceForEachLongStay(t *testing.T) {
	w := start(t)
	old := testkit.Column[int64](w.app.SQL, "SELECT create_card($1, $2, 'Old') FROM generate_series(1, 25)", w.ID, w.board.Done)
	young, spared, elsewhere := w.NewCard(w.board.Done, "Old soon").ID, w.NewCard(w.board.Done, "Spared").ID, w.NewCard(w.board.Todo, "Old").ID
	w.age(14, append(old, spared, elsewhere)...)
	w.age(13, young)
	draft := JSON{"when": JSON{"type": "card.stayed", "column_id": w.board.Done, "days": 14}, "filter": JSON{"q": "old"}}
	testkit.Equal(t, "at once", w.preview(draft), 25)

	rule := testkit.Decode[automation.Rule](w.post(JSON{"name": "Nudge", "when": draft["when"], "filter": draft["filter"], "actions": []JSON{say("old")}}).OK()).ID
	w.tick()
	draft["rule_id"] = rule
	testkit.Equal(t, "left", w.preview(draft), 0)
	testkit.Equal(t, "comments", testkit.Tally(testkit.Column[int](w.app.SQL, "SELECT comment_count FROM cards")), map[int]int{1: 25, 0: 3})

	w.move(old[0], w.board.Doing)
	w.move(old[0], w.board.Done)
	w.age(14, old[0], old[1], young)
	w.tick()
	testkit.Equal(t, "later", api.Map([]int64{old[0], old[1], young}, w.comments), [][]string{{"old", "old"}, {"old"}, {"old"}})
}

func TestARuleRunsOnceForEachDueDateInTheBoardsZone(t *testing.T) {
	w := start(t)
	w.Do(fmt.Sprintf("PATCH /boards/%d", w.board.ID), JSON{"time_zone": "Pacific/Kiritimati"}).OK()
	dueIn := func(cardID int64, days int) {
		w.Edit(cardID, JSON{"due_date": testkit.Value[string](w.app.SQL, "SELECT (today_in('Pacific/Kiritimati') + $1::integer)::text", days)})
	}
	ids := append(w.NewCards(w.board.Todo, "Today", "Later"), w.NewCard(w.board.Done, "Finished").ID)
	for i, days := range []int{0, 2, 0} {
		dueIn(ids[i], days)
	}
	rule := w.rule("Due", JSON{"type": "card.due"}, say("due"))
	w.settle()
	testkit.Equal(t, "at once", w.log(rule), []string{"Today done"})

	dueIn(ids[0], 5)
	dueIn(ids[0], 0)
	dueIn(ids[1], -1)
	w.tick()
	dueIn(ids[1], 0)
	w.tick()
	testkit.Equal(t, "for each date", w.log(rule), []string{"Today done", "Later done", "Later done"})
}
