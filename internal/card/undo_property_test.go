package card_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// Cards and anchors are chosen as a browser does, from the first page of a filtered, sorted view.
// Up to three steps are taken in each view, and every undo must bring back all that was stored.
func TestUndoRestoresTheStoredOrderInEveryView(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	scene := undoScene{
		Rand: rand.New(rand.NewPCG(12, 3)), owner: owner, board: board, elsewhere: owner.NewBoard("Elsewhere"),
		lanes: map[string][]int64{
			"label":    {owner.NewLabel(board, "Red"), owner.NewLabel(board, "Blue")},
			"assignee": {owner.ID, owner.Add(board, app.User("Other"), "editor").ID},
			"parent":   owner.NewCards(owner.NewBoard("Epics").Todo, "First", "Second"),
		},
	}
	scene.fill(app.SQL)
	stored := func() []string {
		return testkit.Column[string](app.SQL, `
			SELECT concat_ws(' ', column_id, id, number, label_ids, assignee_ids, parent_id)
			FROM card_summaries WHERE archived_at IS NULL ORDER BY column_id, position, id`)
	}

	label, parent := scene.lanes["label"][0], scene.lanes["parent"][0]
	for _, filter := range []string{"", "q=seven", fmt.Sprint("label=", label), "assignee=me", "due=any", "parent=none"} {
		for _, sort := range []string{"manual", "due", "created", "title"} {
			for _, lane := range []string{"", fmt.Sprint("label:", label), "assignee:none", fmt.Sprint("parent:", parent)} {
				query := strings.TrimSuffix(fmt.Sprintf("limit=12&sort=%s&%s", sort, filter), "&")
				if lane != "" {
					query += "&lane=" + lane
				}
				if scene.IntN(3) == 0 { // so that the next drop has to spread its neighbours out
					app.SQL.Exec(`UPDATE memberships m SET position = n FROM (
						SELECT id, row_number() OVER (ORDER BY position, card_id) FROM memberships WHERE left_at IS NULL
					) ranked (id, n) WHERE m.id = ranked.id`)
				}
				var befores [][]string
				var undos []func() testkit.Reply
				for range 1 + scene.IntN(3) {
					before := stored()
					if undo := scene.step(query, lane); undo != nil {
						befores, undos = append(befores, before), append(undos, undo)
					}
				}
				for i, undo := range slices.Backward(undos) {
					undo().OK()
					testkit.Equal(t, fmt.Sprintf("%s, before step %d", query, i+1), stored(), befores[i])
				}
			}
		}
	}
}

type undoScene struct {
	*rand.Rand

	owner            *testkit.Client
	board, elsewhere testkit.Board
	lanes            map[string][]int64
}

func (s undoScene) pick(ids ...int64) int64 { return ids[s.IntN(len(ids))] }

func (s undoScene) column() int64 {
	return s.pick(s.board.Todo, s.board.Todo, s.board.Doing, s.board.Done)
}

func (s undoScene) fill(sql testkit.SQL) {
	for range 70 {
		title := fmt.Sprint([]string{"six ", "seven "}[s.IntN(2)], s.IntN(100))
		id := testkit.Value[int64](sql, "SELECT create_card($1, $2, $3)", s.owner.ID, s.column(), title)
		sql.Exec("UPDATE cards SET due_date = '2027-03-01'::date + nullif($2::integer, 0) WHERE id = $1", id, s.IntN(3))
		for _, kind := range []string{"label", "label", "assignee", "parent"} {
			if s.IntN(2) == 0 {
				sql.Exec("SELECT change_lane($1, $2, $3)", s.owner.ID, id, JSON{"kind": kind, "to": s.pick(s.lanes[kind]...)})
			}
		}
	}
}

// step does something to cards in view, and returns its undo, or nil if none is in view.
func (s undoScene) step(query, lane string) func() testkit.Reply {
	view := s.owner.View(s.board.ID, query)
	var seen []api.Card
	for _, column := range view.Columns {
		seen = append(seen, column.Cards...)
	}
	if len(seen) == 0 {
		return nil
	}
	s.Shuffle(len(seen), func(i, j int) { seen[i], seen[j] = seen[j], seen[i] })
	ids, neighbour := testkit.IDsOf(seen[:1+s.IntN(len(seen))]), seen[len(seen)-1]

	anchors := []api.Anchor{{}, {BeforeID: &neighbour.ID}, {AfterID: &neighbour.ID}}
	to := card.Move{ColumnID: neighbour.ColumnID, Anchor: anchors[s.IntN(len(anchors))]}
	if to.Anchor == (api.Anchor{}) {
		to.ColumnID = s.pick(s.column(), s.column(), s.elsewhere.Todo)
	}
	switch s.IntN(6) {
	case 0:
		route, body := fmt.Sprintf("POST /boards/%d/batch/", s.board.ID), JSON{"card_ids": ids}
		s.owner.Do(route+"archive", body).OK()
		return func() testkit.Reply { return s.owner.Do(route+"restore", body) }
	case 1, 2:
		body := JSON{"column_id": to.ColumnID}
		if to.BeforeID != nil {
			body["before_id"] = neighbour.ID
		} else if to.AfterID != nil {
			body["after_id"] = neighbour.ID
		}
		return undoable(s.owner, moveRoute(ids[0]), body)
	}

	if kind, _, inLane := strings.Cut(lane, ":"); inLane && to.ColumnID != s.elsewhere.Todo {
		choices := []*int64{nil, &s.lanes[kind][0], &s.lanes[kind][1]}
		to.Lane = &card.LaneChange{Kind: api.Lanes(kind), From: choices[s.IntN(3)], To: choices[s.IntN(3)]}
	}
	var moves []card.Move
	for _, id := range ids {
		to.CardID = id
		moves = append(moves, to)
		to.Anchor = api.Anchor{AfterID: &id}
	}
	return undoable(s.owner, batchRoute(s.board), JSON{"moves": moves})
}
