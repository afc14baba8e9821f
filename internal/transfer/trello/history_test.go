package trello

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

var now = time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC)

var choices = draft.Choices{Zone: time.UTC, Now: now}

// The id says that the card was made on 1 March 2024.
const cardID = "65e1a7a00000000000000001"

func act(day int, kind, data string) string {
	return fmt.Sprintf(`{"type":%q,"date":"2024-03-%02dT12:00:00Z","data":{"card":{"id":%q},%s}}`, kind, day, cardID, data)
}

func create(day int, list string) string { return act(day, "createCard", `"list":{"id":"`+list+`"}`) }
func archive(day int) string             { return act(day, "updateCard", `"old":{"closed":false}`) }
func restore(day int) string             { return act(day, "updateCard", `"old":{"closed":true}`) }

func move(day int, from, to string) string {
	return act(day, "updateCard", `"listBefore":{"id":"`+from+`"},"listAfter":{"id":"`+to+`"}`)
}

// Each card ends in list c, and was last active on 20 March. A visit reads as its list and days,
// after a question mark if history is missing before it.
var histories = []struct {
	name    string
	closed  bool
	actions []string // oldest first
	visits  string
	moves   int
	warning string
}{
	{name: "complete", actions: []string{create(2, "a"), move(3, "a", "b"), move(5, "b", "c")}, visits: "a2-3 b3-5 c5-", moves: 2},
	{name: "one instant", actions: []string{create(2, "a"), move(2, "a", "b"), move(2, "b", "c")}, visits: "a2-2 b2-2 c2-", moves: 2},
	{name: "no actions", visits: "?c1-", warning: "creation time is an estimate"},
	{name: "no creation", actions: []string{move(5, "b", "c")}, visits: "?b1-5 c5-", moves: 1, warning: "marked as incomplete"},
	{name: "a gap", actions: []string{create(2, "a"), move(5, "b", "c")}, visits: "a2-5 ?b5-5 c5-", moves: 1, warning: "marked as incomplete"},
	{name: "no last move", actions: []string{create(2, "a")}, visits: "a2-20 ?c20-", warning: "marked as incomplete"},
	{
		name: "a list that is gone", actions: []string{create(2, "a"), move(3, "a", "gone"), move(5, "gone", "c")},
		visits: "a2-3 ?c5-", warning: "no longer on the board were left out. (2 moves",
	},
	{name: "from another board", actions: []string{act(4, "moveCardToBoard", `"list":{"id":"c"}`)}, visits: "?c4-", warning: "incomplete"},
	{name: "archived", closed: true, actions: []string{create(2, "c"), archive(6)}, visits: "c2-6"},
	{name: "archived at no known time", closed: true, actions: []string{create(2, "c")}, visits: "c2-20", warning: "when a card was archived"},
	{name: "restored", actions: []string{create(2, "c"), archive(6), restore(8)}, visits: "c2-6 c8-"},
	{name: "moved while archived", closed: true, actions: []string{create(2, "a"), archive(6), move(7, "a", "c")}, visits: "a2-6 c7-7", moves: 1},
	{
		name: "cut at 1,000 actions", actions: slices.Repeat([]string{act(10, "updateCard", `"old":{"pos":1}`)}, 1000),
		visits: "?c10-", warning: "from before 2024-03-10",
	},
}

func file(closed bool, actions []string) string {
	actions = slices.Clone(actions)
	slices.Reverse(actions)
	return fmt.Sprintf(`{"lists":[{"id":"a","name":"a"},{"id":"b","name":"b"},{"id":"c","name":"c"}],"actions":[%s],
		"cards":[{"id":%q,"idList":"c","closed":%t,"dateLastActivity":"2024-03-20T12:00:00Z"}]}`, strings.Join(actions, ","), cardID, closed)
}

func TestHistoryHoldsOnlyWhatTheFileShows(t *testing.T) {
	for _, want := range histories {
		t.Run(want.name, func(t *testing.T) {
			board, err := Read(strings.NewReader(file(want.closed, want.actions)), choices)
			if err != nil {
				t.Fatal(err)
			}
			if visits, moves := visitsOf(board), board.Cards[0].Moves(); visits != want.visits || moves != want.moves {
				t.Errorf("got %s with %d moves, want %s with %d", visits, moves, want.visits, want.moves)
			}
			warnings := strings.Join(board.Warnings.Sentences(), "\n")
			if !strings.Contains(warnings, want.warning) || want.warning == "" && warnings != "" {
				t.Errorf("the warnings are %q, want %q", warnings, want.warning)
			}
		})
	}
}

func visitsOf(board *draft.Board) string {
	var visits []string
	for _, visit := range board.Cards[0].Visits {
		text := board.Columns[visit.Column].Name + visit.EnteredAt.Format("2-")
		if visit.HistoryMissing {
			text = "?" + text
		}
		if visit.LeftAt != nil {
			text += visit.LeftAt.Format("2")
		}
		visits = append(visits, text)
	}
	return strings.Join(visits, " ")
}
