package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

type queuedRequest struct {
	by    *testkit.Client
	route string
	body  JSON
}

// sendTogether queues the requests behind a write that is held, so that they share the next commit.
func (m monitored) sendTogether(owner *testkit.Client, column int64, requests []queuedRequest) []testkit.Reply {
	release := m.SQL.HoldNewCards()
	return testkit.Concurrently(len(requests)+2, func(i int) (reply testkit.Reply) {
		switch i - len(requests) {
		case 0:
			return owner.Do(fmt.Sprintf("POST /columns/%d/cards", column), JSON{"title": "Held", "description": "For @nobody"}).OK()
		case 1:
			defer release()
			m.await("laneway_writes_queued", float64(len(requests)))
			return reply
		}
		m.SQL.AwaitHeld()
		return requests[i].by.Do(requests[i].route, requests[i].body)
	})
}

func TestWritesMadeInOneStatementKeepTheirOwnAuthorsAndReplies(t *testing.T) {
	m := startMonitored(t)
	owner := m.User("Owner")
	board := owner.NewBoard("Board")
	editor, viewer := owner.Add(board, m.User("Editor"), "editor"), owner.Add(board, m.User("Viewer"), "viewer")
	script := *editor
	script.Token = testkit.Call[account.CreatedToken](editor, "POST /tokens", JSON{"name": "Script", "scope": "write"}).Secret
	label := owner.NewLabel(board, "Bug")
	ids := owner.NewCards(board.Todo, strings.Split("a b c d e f g h i j k l", " ")...)

	move := func(i int) string { return fmt.Sprintf("POST /cards/%d/move", ids[i]) }
	edit := func(i int) string { return fmt.Sprintf("PATCH /cards/%d", ids[i]) }
	comment := func(i int) string { return fmt.Sprintf("POST /cards/%d/comments", ids[i]) }
	create := fmt.Sprintf("POST /columns/%d/cards", board.Doing)
	replies := m.sendTogether(owner, board.Done, []queuedRequest{
		{owner, move(0), JSON{"column_id": board.Doing}},
		{editor, move(1), JSON{"column_id": board.Todo, "after_id": ids[10]}},
		{viewer, move(2), JSON{"column_id": board.Doing}},
		{editor, move(3), JSON{"column_id": board.Doing, "before_id": 0}},
		{&script, move(4), JSON{"column_id": board.Done}},
		{owner, edit(5), JSON{"due_date": "2030-01-02"}},
		{editor, edit(6), JSON{"blocked_reason": "Waiting"}},
		{owner, comment(7), JSON{"body": "First"}},
		{editor, comment(8), JSON{"body": "Second"}},
		{owner, create, JSON{"title": "m", "priority": "high"}},
		{editor, create, JSON{"title": "n", "label_ids": []int64{label}}},
	})

	replies[2].Refused(http.StatusForbidden, "forbidden")
	replies[3].Refused(http.StatusConflict, "stale_anchor")
	cards := api.Map(slices.Concat(replies[:2], replies[4:7], replies[9:11]), testkit.Decode[api.CardDetail])
	testkit.Equal(t, "cards", api.Map(cards, func(c api.CardDetail) string { return c.Title }), strings.Split("a b e f g m n", " "))
	testkit.Equal(t, "comments", api.Map(replies[7:9], func(r testkit.Reply) string {
		made := testkit.Decode[card.Comment](r)
		return made.Body + " by " + made.AuthorName
	}), []string{"First by Owner", "Second by Editor"})

	testkit.Equal(t, "the commit's record", testkit.Column[string](m.SQL, `
		SELECT concat_ws(' ', c.title, field, u.name, actor_name) FROM card_events JOIN cards c ON c.id = card_id LEFT JOIN users u ON u.id = actor_id
		WHERE rev = $1 ORDER BY c.title, field`, cards[0].Rev), []string{
		"a column Owner", "b position Editor", "e column Editor API token “Script”", "f due_date Owner", "g blocked Editor", "g blocked_reason Editor",
		"h comment Owner", "i comment Editor", "m column Owner", "m priority Owner", "n column Editor", "n label_ids Editor",
	})
	testkit.Equal(t, "cards and their commands", testkit.Value[[]int](m.SQL, `
		SELECT ARRAY[count(DISTINCT card_id), count(DISTINCT command), count(DISTINCT (card_id, command))] FROM card_events WHERE rev = $1`, cards[0].Rev),
		[]int{9, 9, 9})
	testkit.Equal(t, "the editor watches", testkit.Column[string](m.SQL, `
		SELECT title FROM card_watches JOIN cards ON id = card_id WHERE user_id = $1 ORDER BY title`, editor.ID), []string{"i", "n"})
	m.SQL.CheckInvariants()
}

func TestABadWriteInAJoinedStatementFailsAlone(t *testing.T) {
	m := startMonitored(t)
	owner := m.User("Owner")
	board := owner.NewBoard("Board")
	viewer := owner.Add(board, m.User("Viewer"), "viewer")
	routes := api.Map(owner.NewCards(board.Todo, "a", "b", "c", "d", "e"), func(id int64) string { return fmt.Sprint("/cards/", id) })

	replies := m.sendTogether(owner, board.Done, []queuedRequest{
		{owner, "PATCH " + routes[0], JSON{"estimate": 1}},
		{owner, "PATCH " + routes[1], JSON{"estimate": 1.234}},
		{viewer, "PATCH " + routes[2], JSON{"estimate": 1}},
		{owner, "POST " + routes[3] + "/comments", JSON{"body": "Fine"}},
		{viewer, "POST " + routes[4] + "/comments", JSON{"body": "Not allowed"}},
	})
	testkit.Equal(t, "statuses", api.Map(replies[:5], func(r testkit.Reply) int { return r.Status }), []int{200, 422, 403, 201, 403})
	testkit.Equal(t, "changed", testkit.Column[string](m.SQL, "SELECT title FROM cards WHERE estimate = 1 OR comment_count > 0 ORDER BY id"), []string{"a", "d"})
}
