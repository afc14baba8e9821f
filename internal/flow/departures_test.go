package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// everything is all that the board's views, charts, export and lists say.
func (b *pastBoard) everything(labelID int64) (said []string) {
	for _, view := range views(b.app.SQL) {
		said = append(said, testkit.Column[string](b.app.SQL, fmt.Sprintf("SELECT v::text FROM %s v WHERE board_id = %d ORDER BY 1", view, b.ID))...)
	}
	for _, query := range []string{"", fmt.Sprint("label=", labelID), "q=secret", "assignee=none", "priority=none&not=priority"} {
		said = append(said, string(api.JSON(b.flow(query))))
	}
	said = append(said, string(api.JSON(b.replay(b.dayZero.AddDate(0, 0, -4), "").Columns)))
	for _, route := range []string{"export", "activity", "taken-cards"} {
		said = append(said, string(b.owner.Do(fmt.Sprintf("GET /boards/%d/%s", b.ID, route), nil).OK().Body))
	}
	return said
}

func TestABoardsHistoryIsUntouchedByWhatHappensToACardThatLeft(t *testing.T) {
	b := startBoard(t).endingToday()
	editor := b.owner.Add(b.Board, b.app.User("Editor"), "editor")
	bug := b.owner.NewLabel(b.Board, "Bug")
	remove := func(kind string, id int64) {
		editor.Do(fmt.Sprintf("POST /%s/%d/archive", kind, id), nil).OK()
		editor.Do(fmt.Sprintf("DELETE /%s/%d", kind, id), nil).OK()
	}
	fates := map[string]func(own testkit.Board, card int64){
		"deleted":            func(_ testkit.Board, card int64) { remove("cards", card) },
		"its column deleted": func(own testkit.Board, _ int64) { remove("columns", own.Todo) },
		"its board deleted":  func(own testkit.Board, _ int64) { remove("boards", own.ID) },
		"deleted in psql":    func(_ testkit.Board, card int64) { b.app.SQL.Exec("DELETE FROM cards WHERE id = $1", card) },
		"changed": func(own testkit.Board, card int64) {
			editor.Edit(card, JSON{"title": "Secret", "version": 1, "estimate": 3, "priority": "high"})
			editor.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card, editor.NewLabel(own, "Secret")), nil).OK()
			editor.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", card, editor.ID), nil).OK()
			editor.Move(card, JSON{"column_id": editor.NewBoard("Secret").Done})
			b.app.SQL.Exec("UPDATE cards SET created_at = '2001-01-01', created_at_estimated = true WHERE id = $1", card)
		},
	}
	for name, fate := range fates {
		own, card := editor.NewBoard("Secret"), b.card("Backlog -9, Doing -5, Done -3")
		b.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card, bug), nil).OK()
		editor.Move(card, JSON{"column_id": own.Todo})
		before := b.everything(bug)
		fate(own, card)
		if strings.Contains(name, "deleted") {
			testkit.Eventually(t, "the card's row is gone", func() bool {
				return testkit.Value[bool](b.app.SQL, "SELECT NOT EXISTS (SELECT FROM cards WHERE id = $1)", card)
			})
		}
		testkit.Equal(t, name, b.everything(bug), before)
	}
	b.expect("cycle_times", "count(*), min(cycle_days), min(lead_days)", "", "5 3 7")
	b.expect("cards", "count(*)", "AND labels = '{Bug}'", "5")
	testkit.Equal(t, "finished with the label", b.flow(fmt.Sprint("label=", bug)).CycleTime.Cards, 5)
}

func TestARestoredCopyCountsInPlaceOfTheCard(t *testing.T) {
	b := startBoard(t).endingToday()
	editor := b.owner.Add(b.Board, b.app.User("Editor"), "editor")
	own := editor.NewBoard("Own")
	for _, history := range []string{"Backlog -9, Doing -5, Done -3", "Doing -4"} {
		card := b.card(history)
		editor.Move(card, JSON{"column_id": own.Todo})
		b.owner.Do(fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", b.ID, card), nil).OK()
	}
	b.expect("cards", "number, state", "ORDER BY number", "2 finished", "4 in_progress")
	b.expect("cycle_times", "number, cycle_days, lead_days", "", "2 3 7")
	b.expect("aging", "number, age_days", "", "4 5")
	b.expect("visits", "count(*)", "AND column_name = 'Backlog'", "1")
	testkit.Equal(t, "replayed", shown(b.replay(b.dayZero.AddDate(0, 0, -4), "")), []string{"Doing 2: Doing -4 | Backlog -9, Doing -5, Done -3"})
	b.agreesWithViews(-1, 0)
	b.agreesWithViews(-9, 0)
}

func TestDeletingACardErasesItsHistoryOnThatBoardAlone(t *testing.T) {
	b := startBoard(t).endingToday()
	other := newBoard(t, b.app, b.owner, usualColumns)
	card := b.card("Doing -5")
	b.owner.Move(card, JSON{"column_id": other.columns["Done"]})
	b.owner.Move(card, JSON{"column_id": b.columns["Done"]})
	b.do("POST /cards/%d/archive", card, nil)
	b.do("DELETE /cards/%d", card, nil)
	b.expect("visits", "card_id", "")
	other.expect("cards", "card_id, state", "", fmt.Sprint(card, " finished"))
}
