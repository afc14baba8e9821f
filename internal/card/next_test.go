package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestTheNextCardIsTheTopOneThatIsFree(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	route := fmt.Sprintf("POST /boards/%d/next-card", board.ID)
	next := func(c *testkit.Client, choice JSON) string {
		t.Helper()
		if got := testkit.Call[card.NextCard](c, route, choice).Card; got != nil {
			testkit.Equal(t, "assignees", got.AssigneeIDs, []int64{owner.ID})
			return got.Title
		}
		return "none"
	}
	ready := testkit.Call[api.Column](owner, fmt.Sprintf("POST /boards/%d/columns", board.ID), JSON{"name": "Ready", "kind": "todo"}).ID
	bug := owner.NewLabel(board, "Bug")
	ids := owner.NewCards(board.Todo, "assigned", "marked", "waiting", "free", "bug")
	blocker := owner.NewCard(board.Doing, "blocker").ID
	owner.NewCard(ready, "ready")
	owner.Edit(ids[0], JSON{"add_assignee_ids": []int64{owner.ID}})
	owner.Edit(ids[1], JSON{"blocked": true})
	owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", ids[2], blocker), nil).OK()
	owner.Edit(ids[4], JSON{"add_label_ids": []int64{bug}})

	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	owner.Do(route, JSON{"to_column_id": board.Doing}).Refused(http.StatusConflict, "wip_limit")
	owner.Do(route, JSON{"to_column_id": owner.NewBoard("Other").Todo}).Refused(http.StatusNotFound, "not_found")

	keyed := owner.With("Idempotency-Key", "k")
	testkit.Equal(t, "by label", next(owner, JSON{"label_ids": []int64{bug}}), "bug")
	testkit.Equal(t, "in turn", []string{next(keyed, JSON{}), next(keyed, JSON{}), next(owner, JSON{}), next(owner, JSON{})}, []string{"ready", "ready", "free", "none"})
	testkit.Equal(t, "from a column", next(owner, JSON{"from_column_id": board.Doing, "to_column_id": board.Done}), "blocker")
	testkit.Equal(t, "once its blocker is done", next(owner, JSON{}), "waiting")
}
