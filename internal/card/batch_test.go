package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestBatchesAreOneChange(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	label := owner.NewLabel(board, "Bug")
	socket, rev := owner.Watch(board.ID)
	batch := func(action string, body JSON) api.CardSet {
		set := testkit.Call[api.CardSet](owner, fmt.Sprintf("POST /boards/%d/batch/%s", board.ID, action), body)
		rev++
		testkit.Equal(t, action+"'s revision", []int64{set.Rev, socket.Expect("changed").Rev}, []int64{rev, rev})
		return set
	}

	batch("move", JSON{"moves": []JSON{
		{"card_id": ids[2], "column_id": board.Doing}, {"card_id": ids[0], "column_id": board.Doing, "after_id": ids[2]},
	}})
	testkit.Equal(t, "moved", owner.Titles(board.Doing), []string{"c", "a"})

	for _, c := range batch("tag", JSON{"card_ids": ids, "add_label_ids": []int64{label}, "add_assignee_ids": []int64{owner.ID}}).Cards {
		testkit.Equal(t, "tags", [][]int64{c.LabelIDs, c.AssigneeIDs}, [][]int64{{label}, {owner.ID}})
	}
	testkit.Equal(t, "cards left after archiving", batch("archive", JSON{"card_ids": ids}).Cards, nil)
	testkit.Equal(t, "restored", testkit.IDsOf(batch("restore", JSON{"card_ids": ids}).Cards), ids)
	testkit.Equal(t, "order after restoring", owner.Titles(board.Doing), []string{"c", "a"})
}

func TestOneRefusalUndoesTheWholeBatch(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b")
	elsewhere := owner.NewCard(owner.NewBoard("Other").Todo, "x").ID
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	before := owner.View(board.ID, "")

	owner.Do(fmt.Sprintf("POST /boards/%d/batch/move", board.ID), JSON{"moves": []JSON{
		{"card_id": ids[0], "column_id": board.Doing}, {"card_id": ids[1], "column_id": board.Doing},
	}}).Refused(http.StatusConflict, "wip_limit")
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/archive", board.ID), JSON{"card_ids": append(ids, elsewhere)}).Refused(http.StatusNotFound, "not_found")

	testkit.Equal(t, "board", owner.View(board.ID, ""), before)
}

func TestAMoveAndItsChangeOfLaneAreOneWrite(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b", "c")
	bug, idea := owner.NewLabel(board, "Bug"), owner.NewLabel(board, "Idea")
	epic := owner.NewCard(owner.NewBoard("Epics").Todo, "epic").ID
	stranger := app.User("Stranger")
	unseen := stranger.NewCard(stranger.NewBoard("Private").Todo, "unseen").ID
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", ids[0], bug), nil).OK()
	move := func(moves ...JSON) testkit.Reply {
		return owner.Do(fmt.Sprintf("POST /boards/%d/batch/move", board.ID), JSON{"moves": moves})
	}
	before := owner.View(board.ID, "")

	move(JSON{"card_id": ids[0], "column_id": board.Done, "lane": JSON{"kind": "parent", "to": ids[0]}}).Refused(http.StatusConflict, "cycle")
	move(JSON{"card_id": ids[0], "column_id": board.Done, "lane": JSON{"kind": "parent", "to": unseen}}).Refused(http.StatusNotFound, "not_found")
	move(JSON{"card_id": ids[0]}).Refused(http.StatusUnprocessableEntity, "invalid")
	move(JSON{"card_id": ids[0], "after_id": ids[1], "lane": JSON{"kind": "label"}}).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "board after the refusals", owner.View(board.ID, ""), before)

	set := testkit.Decode[api.CardSet](move(
		JSON{"card_id": ids[0], "lane": JSON{"kind": "label", "from": bug, "to": idea}},
		JSON{"card_id": ids[1], "lane": JSON{"kind": "assignee", "from": nil, "to": owner.ID}},
		JSON{"card_id": ids[2], "column_id": board.Done, "lane": JSON{"kind": "parent", "to": epic}}))
	testkit.Equal(t, "revision", set.Rev, before.Rev+1)
	testkit.Equal(t, "lanes", [][]int64{set.Cards[0].LabelIDs, set.Cards[1].AssigneeIDs}, [][]int64{{idea}, {owner.ID}})
	testkit.Equal(t, "cards that kept their places", owner.Titles(board.Todo), []string{"a", "b"})
	testkit.Equal(t, "the parent's progress", owner.Card(epic).Progress, 100)
}

func TestTagsMustBelongToTheBoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")
	foreignLabel := owner.NewLabel(owner.NewBoard("Other"), "Elsewhere")

	for _, path := range []string{fmt.Sprintf("labels/%d", foreignLabel), "labels/999", fmt.Sprintf("assignees/%d", app.User("Outsider").ID), "assignees/999"} {
		owner.Do(fmt.Sprintf("PUT /cards/%d/%s", card.ID, path), nil).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	testkit.Equal(t, "card", owner.Card(card.ID), card)
}

func TestConcurrentTagsAllHold(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "a").ID
	labels := []int64{owner.NewLabel(board, "1"), owner.NewLabel(board, "2"), owner.NewLabel(board, "3")}

	testkit.Concurrently(6, func(i int) testkit.Reply {
		return owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, labels[i%3]), nil).OK()
	})
	testkit.Equal(t, "labels", owner.Card(id).LabelIDs, labels)
	testkit.Equal(t, "after taking one off", testkit.Call[api.CardDetail](owner, fmt.Sprintf("DELETE /cards/%d/labels/%d", id, labels[0]), nil).LabelIDs, labels[1:])
}
