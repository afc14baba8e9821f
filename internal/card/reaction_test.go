package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func TestReactions(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	commenter := owner.Add(board, app.User("Commenter"), "commenter")
	id := owner.NewCard(board.Todo, "a").ID
	comment(owner, id, "first")
	second := comment(owner, id, "second").ID
	react := func(c *testkit.Client, method, emoji string) testkit.Reply {
		return c.Do(fmt.Sprintf("%s /comments/%d/reactions/%s", method, second, emoji), nil)
	}
	reactions := func(cardID int64) (lines []string) {
		for _, c := range testkit.Call[card.CommentPage](owner, fmt.Sprintf("GET /cards/%d/comments", cardID), nil).Comments {
			for _, reaction := range c.Reactions {
				for _, person := range reaction.People {
					lines = append(lines, fmt.Sprint(c.Body, " ", reaction.Emoji, " ", person.Name, " ", person.ID != nil))
				}
			}
		}
		return lines
	}

	socket, _ := owner.Watch(board.ID)
	testkit.Equal(t, "the reply", testkit.Decode[card.Comment](react(commenter, "PUT", "party").OK()).Reactions,
		[]card.Reaction{{Emoji: "party", People: []card.Reactor{{ID: &commenter.ID, Name: "Commenter"}}}})
	testkit.Equal(t, "announced", socket.Expect("changed").CardIDs, []int64{id})
	for _, emoji := range []string{"eyes", "party", "party", "heart"} {
		react(owner, "PUT", emoji).OK()
	}
	react(owner, "DELETE", "heart").OK()
	react(commenter, "DELETE", "eyes").OK() // not theirs, so it stays
	react(owner, "PUT", "poop").Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "reactions", reactions(id), []string{"second party Commenter true", "second party Owner true", "second eyes Owner true"})

	owner.Do("POST /imports", owner.Do(fmt.Sprintf("GET /boards/%d/export", board.ID), nil).OK().Body).OK()
	testkit.Equal(t, "exported and imported", reactions(testkit.Value[int64](app.SQL, "SELECT max(id) FROM cards")),
		[]string{"second party Commenter false", "second party Owner true", "second eyes Owner true"})

	owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	react(owner, "PUT", "heart").Refused(http.StatusConflict, "archived")
	owner.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).OK()
}
