package flow_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestAnalystLearnsNothingOfAHiddenParentOrBlocker(t *testing.T) {
	b := startBoard(t)
	hidden := newBoard(t, b.app, b.owner, usualColumns)
	card, relative := b.card("Doing 1"), hidden.cardWith("Secret", step{column: "Doing", at: b.dayZero})
	b.owner.Edit(card, JSON{"parent_id": relative})
	b.owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", card, relative), nil).OK()
	user := b.owner.Add(b.Board, b.app.User("Viewer"), "viewer")
	analyst := b.analyst("outsider", user)
	learns := func() []string {
		return testkit.Column[string](analyst, `
			SELECT concat_ws(' ', 'card', open_blockers, parent_id, parent_key IS NOT NULL, parent_title) FROM cards WHERE card_id = $1
			UNION ALL SELECT concat_ws(' ', kind, other_id, other_title, blocking) FROM dependencies
			UNION ALL SELECT concat_ws(' ', field, new_value, new_id) FROM changes
			UNION ALL SELECT concat_ws(' ', 'period', reason, marked, had_blockers) FROM blocked_periods ORDER BY 1`, card)
	}

	testkit.Equal(t, "while hidden", learns(), []string{"card 1 f", "open_blockers 1", "period f t"})
	b.owner.Add(hidden.Board, user, "viewer")
	testkit.Equal(t, "once shared", learns(),
		[]string{"blocked_by 2 2", "blocked_by 2 Secret t", "card 1 2 t Secret", "open_blockers 1", "parent_id 2 2", "period f t"})
}

func TestPeopleAndTeams(t *testing.T) {
	b := startBoard(t)
	mate, guest := b.app.User("Mate"), b.owner.Add(b.Board, b.app.User("Guest"), "viewer")
	b.app.SQL.Exec("UPDATE users SET is_guest = true WHERE id = $1", guest.ID)
	team := testkit.Call[struct{ ID int64 }](b.owner, "POST /teams", JSON{"name": "Design"}).ID
	b.owner.Do(fmt.Sprintf("PUT /teams/%d/members/%d", team, mate.ID), JSON{}).OK()
	b.owner.Do(fmt.Sprintf("PUT /boards/%d/teams/%d", b.ID, team), JSON{"role": "editor"}).OK()

	b.expect("people", "name, role, is_guest", "ORDER BY name", "Guest viewer true", "Mate editor false", "Owner owner false")
	b.expect("teams", "team_name, role, user_ids", "", fmt.Sprintf("Design editor [%d,%d]", b.owner.ID, mate.ID))
	testkit.Equal(t, "teams for a guest", testkit.Value[int](b.analyst("visitor", guest), "SELECT count(*) FROM teams"), 0)
}

func TestFieldValuesReadAsTheAppShowsThem(t *testing.T) {
	b := startBoard(t)
	areas, areasID := b.owner.NewField(b.Board, "Areas", "multi_select", "API", "Web", "Docs")
	notes, notesID := b.owner.NewField(b.Board, "Notes", "text")
	_, costID := b.owner.NewField(b.Board, "Cost", "number")
	_, launchID := b.owner.NewField(b.Board, "Launch", "date")
	b.owner.Edit(b.card("Doing 1"), JSON{"fields": JSON{areasID: []string{"API", "Web", "Docs"}, notesID: "Soon", costID: 2.5, launchID: "2025-05-01"}})
	b.card("Doing 1")
	b.do("PATCH /field-options/%d", areas.Options[0].ID, JSON{"name": "Server"})
	b.do("DELETE /field-options/%d", areas.Options[2].ID, nil)
	b.do("DELETE /fields/%d", notes.ID, nil)

	b.expect("field_values", "field_name, value, number_value, date_value", "ORDER BY field_name, value",
		"Areas Server - -", "Areas Web - -", "Cost 2.5 2.5 -", "Launch 2025-05-01 - 2025-05-01")
}

func TestValuesWithLittleOrNoRecord(t *testing.T) {
	b := startBoard(t)
	card, bug := b.card("Backlog 1, Doing 2"), b.owner.NewLabel(b.Board, "Bug")
	b.owner.Edit(card, JSON{"due_date": "2025-04-01", "blocked": true})
	b.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card, bug), nil).OK()
	// As an import leaves it: names without ids, and nothing of the other fields.
	b.app.SQL.Exec(`
		UPDATE cards SET old_assignees = '{Ada}'; DELETE FROM changes WHERE field <> 'label_ids';
		UPDATE changes SET new_id = NULL, at = '2025-03-05 12:00Z'`)

	b.expect("value_periods", "value, value_id, extract(day FROM began_at AT TIME ZONE 'UTC'), ended_at", "ORDER BY field",
		"Ada - 1 -", "2025-04-01 - 1 -", fmt.Sprint("Bug ", bug, " 5 -"))
	b.expect("blocked_periods", "extract(day FROM began_at AT TIME ZONE 'UTC'), estimated", "", "1 true")
}

func TestPeriodsEndWhenACardLeavesTheBoard(t *testing.T) {
	old := startBoard(t).endingToday()
	next := newBoard(t, old.app, old.owner, usualColumns)
	card := old.card("Doing -3")
	old.owner.Edit(card, JSON{"title": "Renamed", "version": 1, "due_date": "2030-01-01", "blocked": true, "blocked_reason": "Legal"})
	old.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card, old.owner.NewLabel(old.Board, "Bug")), nil).OK()
	old.owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", card, old.owner.ID), nil).OK()
	old.owner.Move(card, JSON{"column_id": next.columns["Doing"]})
	old.owner.Edit(card, JSON{"due_date": "2031-01-01", "blocked": true, "blocked_reason": "Secret"})

	const periods, order = "value, ended_at IS NULL", "ORDER BY field, began_at"
	old.expect("value_periods", periods, order, "Owner false", "2030-01-01 false", "Bug false")
	next.expect("value_periods", periods, order, "Owner true", "2030-01-01 false", "2031-01-01 true")
	old.expect("blocked_periods", "reason, ended_at IS NULL", "", "Legal false")
	next.expect("blocked_periods", "reason, ended_at IS NULL", "", "Secret true")
	old.expect("changes", "field", "AND (field = 'title' OR new_value IN ('Secret', '2031-01-01'))")

	old.owner.Do(fmt.Sprintf("DELETE /cards/%d/assignees/%d", card, old.owner.ID), nil).OK()
	old.owner.Move(card, JSON{"column_id": old.columns["Doing"]})
	old.expect("value_periods", periods, "AND field <> 'due_date' "+order, "Owner false", "Bug false")
}
