package tracker_test

import (
	"fmt"
	"slices"
	"strings"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

// visitor comments on issues. Whatever else is there, Laneway wrote.
const visitor = "visitor"

func (s *simulation) commentOnCard() {
	cards := testkit.Column[int64](s.app.SQL, "SELECT id FROM cards ORDER BY left(title, 8)")
	own := testkit.Column[int64](s.app.SQL, "SELECT id FROM comments WHERE author_id IS NOT NULL ORDER BY id")
	next := s.newWord()
	switch roll := s.random.IntN(6); {
	case len(cards) == 0:
	case roll < 3 || len(own) == 0:
		s.said[fmt.Sprint("card ", s.comment(cards[s.recent(len(cards))], next))] = next
	case roll < 5:
		id := own[s.recent(len(own))]
		s.owner.Do(fmt.Sprintf("PATCH /comments/%d", id), JSON{"body": next}).OK()
		s.said[fmt.Sprint("card ", id)] = next
	default:
		id := own[s.recent(len(own))]
		s.owner.Do(fmt.Sprintf("DELETE /comments/%d", id), nil).OK()
		s.said[fmt.Sprint("card ", id)] = ""
	}
}

func (s *simulation) commentOnIssue() {
	issues := len(s.remote.Issues())
	own := slices.DeleteFunc(s.remote.Comments(), func(c fakegithub.Comment) bool { return c.Author != visitor })
	next := s.newWord()
	switch {
	case issues == 0:
	case s.random.IntN(3) > 0 || len(own) == 0:
		s.said[fmt.Sprint("issue ", s.remote.AddComment(s.recent(issues)+1, visitor, next))] = next
	default:
		id := own[s.recent(len(own))].ID
		s.remote.EditComment(id, func(c *fakegithub.Comment) { c.Body = next })
		s.said[fmt.Sprint("issue ", id)] = next
	}
}

// checkComments finds each comment once on each side, as it was last written, and under its writer's name.
func (s *simulation) checkComments() {
	var said []string
	for key, text := range s.said {
		if side, _, _ := strings.Cut(key, " "); text != "" {
			said = append(said, side+" "+text)
		}
	}
	sides := map[string]string{visitor: "issue ", fakegithub.TokenHolder: "card "}
	var there, thereByIssue []string
	for _, c := range s.remote.Comments() {
		text, _, _ := strings.Cut(c.Body, "\n\n<!-- laneway:")
		if c.Author == fakegithub.TokenHolder {
			_, text, _ = strings.Cut(text, "` wrote in Laneway:\n\n> ")
		}
		there, thereByIssue = append(there, sides[c.Author]+text), append(thereByIssue, fmt.Sprint(c.Issue, " ", sides[c.Author], text))
	}
	here := testkit.Column[string](s.app.SQL, `
		SELECT concat_ws(' ', l.issue_number, CASE WHEN author_id IS NOT NULL THEN 'card' WHEN author_name LIKE 'visitor (%)' THEN 'issue' END, body)
		FROM comments m JOIN issue_links l USING (card_id)`)

	testkit.Equal(s.t, "something was said", len(said) > 0, true)
	testkit.Equal(s.t, "comments on issues", testkit.Tally(there), testkit.Tally(said))
	testkit.Equal(s.t, "comments on cards", testkit.Tally(here), testkit.Tally(thereByIssue))
}
