package card_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestEveryWriteToACardTakesItsETag(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "a").ID
	child := addChildren(owner, board.Todo, id, 2)[0]
	owner.Edit(id, JSON{"title": "b", "version": 1})
	outsider := app.User("Outsider")
	fill := strings.NewReplacer("CARD", fmt.Sprint("/cards/", id), "CHILD", fmt.Sprint(child),
		"LABEL", fmt.Sprint(owner.NewLabel(board, "Bug")), "USER", fmt.Sprint(owner.ID)).Replace

	for _, request := range []struct {
		route string
		body  any
	}{
		{"GET CARD", nil}, {"PATCH CARD", JSON{"estimate": 1}}, {"POST CARD/move", JSON{"column_id": board.Done}},
		{"PUT CARD/labels/LABEL", nil}, {"DELETE CARD/labels/LABEL", nil}, {"PUT CARD/assignees/USER", nil}, {"DELETE CARD/assignees/USER", nil},
		{"PATCH CARD/children/CHILD", JSON{"share": 10}}, {"DELETE CARD/children/CHILD", nil}, {"POST CARD/comments", JSON{"body": "hi"}},
		{"POST CARD/archive", nil}, {"POST CARD/restore", nil}, {"POST CARD/archive", nil}, {"DELETE CARD", nil},
	} {
		route := fill(request.route)
		outsider.With("If-Match", `"1"`).Do(route, request.body).Refused(http.StatusNotFound, "not_found")
		problem := owner.With("If-Match", `"1"`).Do(route, request.body).Refused(http.StatusPreconditionFailed, "stale_version")
		testkit.Equal(t, "version after "+route, problem.Version, 2)
		owner.With("If-Match", `"2"`).Do(route, request.body).OK()
	}
	owner.With("If-Match", "*").Do("GET /boards", nil).OK()
}
