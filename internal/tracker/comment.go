package tracker

import (
	"cmp"
	"strings"
	"time"

	"example.com/laneway/internal/tracker/reconcile"
)

const (
	maxComment = 65536 // characters, on a card
	maxLogin   = 100
)

// A comment is an issue's, as merge_synced_comment takes it.
type comment struct {
	ID        int64     `json:"id"`
	Issue     int64     `json:"issue"`
	Marker    string    `json:"marker,omitempty"`
	Author    string    `json:"author"`
	Body      string    `json:"body"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// withText names the provider beside the login, so that nobody there can pass for a member.
func (c comment) withText(providerName, login, body string) comment {
	c.Author = cmp.Or(shorten(reconcile.Normalize(login), maxLogin), "Someone") + " (" + providerName + ")"
	body, c.Marker = cutMarker(reconcile.Normalize(body))
	c.Body = shorten(reconcile.CardBody(shorten(body, maxComment)), maxComment) // a cut can leave a text that is unsafe to parse
	return c
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// quoted is a member's comment as it goes on an issue. The provider shows it under the token's holder,
// so it says who wrote it. Every line is in the quote, so that none can pass for another such heading.
func quoted(author, body string) string {
	// In a code span, a name can neither format nor mention.
	name := strings.ReplaceAll(strings.Join(strings.Fields(author), " "), "`", "'")
	return "`" + name + "` wrote in Laneway:\n\n> " + strings.ReplaceAll(reconcile.Normalize(body), "\n", "\n> ")
}
