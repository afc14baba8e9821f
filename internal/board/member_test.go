package board_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/board"
	"example.com/laneway/internal/testkit"
)

func TestARemovedMembersOpenCardsAreHandedOn(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	leaver, successor := owner.Add(b, app.User("Leaver"), "viewer"), owner.Add(b, app.User("Successor"), "viewer")
	former := owner.Add(b, app.User("Former"), "editor")
	app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", former.ID)
	ids := owner.NewCards(b.Todo, "Open", "Shared", "Finished", "Archived")
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", b.ID), testkit.JSON{"card_ids": ids, "add_assignee_ids": []int64{leaver.ID}}).OK()
	owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", ids[1], successor.ID), nil).OK()
	owner.Move(ids[2], testkit.JSON{"column_id": b.Done})
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[3]), nil).OK()
	member := fmt.Sprintf("/boards/%d/members/%d", b.ID, leaver.ID)
	remove := func(as *testkit.Client, to int64) testkit.Reply {
		return as.Do(fmt.Sprintf("DELETE %s?hand_to=%d", member, to), nil)
	}

	for _, to := range []int64{leaver.ID, former.ID, app.User("Stranger").ID} {
		remove(owner, to).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	remove(leaver, successor.ID).Refused(http.StatusForbidden, "forbidden")
	testkit.Equal(t, "counts", testkit.Call[board.MemberCards](owner, "GET "+member+"/card-count", nil), board.MemberCards{Total: 4, Open: 2})

	remove(owner, successor.ID).OK()
	for i, want := range [][]int64{{successor.ID}, {successor.ID}, nil, nil} {
		testkit.Equal(t, fmt.Sprint("assignees of card ", i+1), owner.Card(ids[i]).AssigneeIDs, want)
	}
	owner.Do("GET "+member+"/card-count", nil).Refused(http.StatusNotFound, "not_found")
}
