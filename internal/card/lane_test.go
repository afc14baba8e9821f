package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestDraggingBetweenLanesSetsTheValueAndCanBeUndone(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	size, sizeKey := owner.NewField(board, "Size", "select", "S", "L")
	os, osKey := owner.NewField(board, "OS", "multi_select", "iOS", "Android", "Web")
	_, paidKey := owner.NewField(board, "Paid", "checkbox")
	_, noteKey := owner.NewField(board, "Note", "text")
	id := owner.NewCard(board.Todo, "Card").ID
	owner.Edit(id, JSON{"priority": "low", "blocked_reason": "Legal", "fields": JSON{sizeKey: "S", osKey: []string{"iOS", "Web"}}})
	owner.Do(fmt.Sprintf("PATCH /field-options/%d", os.Options[2].ID), JSON{"name": "Browser"}).OK()
	state := func() JSON {
		c, values := owner.Card(id), fieldsOf(owner, id)
		values["column"], values["blocked"] = c.ColumnID, fmt.Sprint(c.Blocked, c.BlockedReason)
		if c.Priority != nil {
			values["priority"] = *c.Priority
		}
		return values
	}
	drag := func(lane JSON) JSON {
		return JSON{"moves": []JSON{{"card_id": id, "column_id": board.Doing, "lane": lane}}, "undoable": true}
	}

	before := state()
	for _, each := range []struct {
		lane JSON
		key  string
		want any
	}{
		{JSON{"kind": "priority", "value": "urgent"}, "priority", "urgent"},
		{JSON{"kind": "priority"}, "priority", nil},
		{JSON{"kind": "blocked", "value": "false"}, "blocked", "false"},
		{JSON{"kind": "field:" + sizeKey, "from": size.Options[0].ID, "to": size.Options[1].ID}, sizeKey, "L"},
		{JSON{"kind": "field:" + sizeKey, "to": nil}, sizeKey, nil},
		{JSON{"kind": "field:" + osKey, "from": os.Options[0].ID, "to": os.Options[1].ID}, osKey, []any{"Android", "Browser"}},
		{JSON{"kind": "field:" + osKey, "from": os.Options[2].ID}, osKey, []any{"iOS"}},
		{JSON{"kind": "field:" + paidKey, "value": "true"}, paidKey, true},
	} {
		moved := testkit.Call[card.MovedCards](owner, batchRoute(board), drag(each.lane))
		after := state()
		testkit.Equal(t, fmt.Sprint(each.lane), []any{after[each.key], after["column"]}, []any{each.want, board.Doing})
		owner.Do(batchRoute(board), moved.Undo).OK()
		testkit.Equal(t, fmt.Sprint("undo of ", each.lane), state(), before)
	}

	owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", id, owner.NewCard(board.Todo, "Blocker").ID), nil).OK()
	for _, lane := range []JSON{
		{"kind": "blocked", "value": "false"}, {"kind": "blocked"}, {"kind": "priority", "value": "true"}, {"kind": "priority", "to": 1},
		{"kind": "label", "value": "low"}, {"kind": "field:" + paidKey}, {"kind": "field:" + paidKey, "value": "low"},
		{"kind": "field:" + sizeKey, "to": os.Options[0].ID}, {"kind": "field:" + sizeKey, "value": "true"}, {"kind": "field:" + noteKey}, {"kind": "field:99"},
	} {
		owner.Do(batchRoute(board), drag(lane)).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	owner.Add(board, app.User("Viewer"), "viewer").Do(batchRoute(board), drag(JSON{"kind": "priority"})).Refused(http.StatusForbidden, "forbidden")
	testkit.Equal(t, "after refusals", state(), before)

	moved := testkit.Call[card.MovedCards](owner, batchRoute(board), drag(JSON{"kind": "priority", "value": "high"}))
	owner.Edit(id, JSON{"priority": "medium"})
	owner.Do(batchRoute(board), moved.Undo).Refused(http.StatusConflict, "changed_since")
}
