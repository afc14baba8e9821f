package testkit

import (
	"fmt"
	"math/rand/v2"
	"net/http"
)

// A RandomWriter makes every kind of change that shows in a card, on a board and on a second one that cards move to and from.
type RandomWriter struct {
	app          *Instance
	owner        *Client
	board, other Board
}

func NewRandomWriter(app *Instance, owner *Client, board Board, cards int) RandomWriter {
	for i := range cards {
		owner.NewCard(board.Todo, fmt.Sprint("card ", i))
	}
	return RandomWriter{app, owner, board, owner.NewBoard("Other")}
}

// Write makes one change, which the server may refuse. It may be called from several goroutines, each with its own source.
func (w RandomWriter) Write(random *rand.Rand) {
	pick := func(ids ...int64) int64 { return ids[random.IntN(len(ids))] }
	anyOf := func(table string) int64 {
		return pick(Column[int64](w.app.SQL, "SELECT coalesce(id, 1) FROM (SELECT) one LEFT JOIN "+table+" ON true ORDER BY 1")...)
	}
	do := func(body any, route string, ids ...any) {
		if reply := w.owner.Do(fmt.Sprintf(route, ids...), body); reply.Status >= http.StatusInternalServerError {
			reply.OK()
		}
	}
	card, column, n := anyOf("cards"), pick(w.board.Todo, w.board.Doing, w.board.Done), random.IntN(20)
	method := []string{"PUT", "PUT", "DELETE"}[n%3]

	changes := []func(){
		func() { do(JSON{"title": fmt.Sprint("new ", n)}, "POST /columns/%d/cards", column) },
		func() { do(JSON{"column_id": column}, "POST /cards/%d/move", card) },
		func() { do(JSON{"column_id": pick(w.other.Todo, column)}, "POST /cards/%d/move", card) },
		func() { do(JSON{"column_id": w.board.Todo, "after_id": anyOf("cards")}, "POST /cards/%d/move", card) },
		func() {
			do(JSON{"title": fmt.Sprint("title ", n), "version": 1, "merge": true}, "PATCH /cards/%d", card)
		},
		func() {
			do(JSON{"estimate": float64(n) / 4, "due_date": fmt.Sprintf("20%02d-03-12", 20+n)}, "PATCH /cards/%d", card)
		},
		func() { do(JSON{"blocked_reason": []string{"", "Waiting"}[n%2]}, "PATCH /cards/%d", card) },
		func() { do(JSON{"parent_id": anyOf("cards")}, "PATCH /cards/%d", card) },
		func() { do(nil, method+" /cards/%d/blockers/%d", card, anyOf("cards")) },
		func() { do(JSON{"share": n}, "PATCH /cards/%d", card) },
		func() { do(JSON{"name": fmt.Sprint("label ", n)}, "POST /boards/%d/labels", w.board.ID) },
		func() { do(nil, method+" /cards/%d/labels/%d", card, anyOf("labels")) },
		func() { do(nil, method+" /cards/%d/assignees/%d", card, w.owner.ID) },
		func() { do(JSON{"body": fmt.Sprint("comment ", n)}, "POST /cards/%d/comments", card) },
		func() { do(nil, "POST /cards/%d/archive", card) },
		func() { do(nil, "POST /cards/%d/restore", card) },
		func() {
			switch n % 5 { // the rarer ones
			case 0:
				do(nil, "POST /cards/%d/archive", card)
				do(nil, "DELETE /cards/%d", card)
			case 1:
				do(nil, "DELETE /labels/%d", anyOf("labels"))
			case 2:
				do(nil, "DELETE /comments/%d", anyOf("comments"))
			case 3:
				do(JSON{"progress": n, "kind": []string{"doing", "dropped"}[n%2]}, "PATCH /columns/%d", w.board.Doing)
			default:
				do(JSON{"rollup": []string{"count", "estimate"}[n%2]}, "PATCH /boards/%d", w.board.ID)
			}
		},
	}
	changes[random.IntN(len(changes))]()
}
