package tracker_test

import (
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestAMembersMentionsPingNobodyAtTheProvider(t *testing.T) {
	r := connected(t, Issue{Title: "Theirs", Body: "Ask @octocat"})
	id := r.cardOf(1).ID
	// § is an @ that must go out silenced.
	const text = "Ask @octocat, §ann/§bob, _§cy_ and (§acme/team).\n\n" +
		"`@types` ann@example.com https://example.com/@ann [§dee](/@dee)\n\n```\n@Override\n```\n\n    @indented\n\n<p>§eve</p>"
	written, sent := strings.ReplaceAll(text, "§", "@"), strings.ReplaceAll(text, "§", "@&#8288;")
	r.edit(id, "description", written)
	r.edit(r.owner.NewCard(r.board.Todo, "Ours").ID, "description", "For @ann")
	r.poll()
	testkit.Equal(t, "the issue", r.github.Issue(1).Body, sent)
	testkit.Equal(t, "a new issue", strings.HasPrefix(r.github.Issue(2).Body, "For @&#8288;ann"), true)
	r.expectRest()

	r.github.Edit(1, func(i *Issue) { i.Body += "\n\nMore" })
	r.poll()
	testkit.Equal(t, "the card", r.cardOf(1).Description, written+"\n\nMore")

	r.owner.Do(r.route("PATCH", ""), JSON{"sync_comments": true}).OK()
	r.comment(id, "Thanks, @ann")
	r.poll()
	testkit.Equal(t, "a comment", strings.Contains(r.github.Comments()[0].Body, "> Thanks, @&#8288;ann"), true)
}

func TestTheProvidersMentionsTellNoMember(t *testing.T) {
	r := newFixture(t)
	ann := r.owner.Add(r.board, r.app.User("Ann"), "editor")
	r.github.AddComment(r.github.Add(Issue{Title: "Theirs", Body: "Ask @" + ann.Handle}), "visitor", "Or @"+ann.Handle)
	r.connect(JSON{"sync_comments": true}).OK()
	r.poll()
	card := r.cardOf(1)
	r.edit(card.ID, "description", card.Description+" today")
	testkit.Equal(t, "comments and items", []int{r.count("comments"), r.count("inbox_items")}, []int{1, 0})
}
