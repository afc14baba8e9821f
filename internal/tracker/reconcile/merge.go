package reconcile

import (
	"strings"
	"time"

	"example.com/laneway/internal/markdown"
)

// Card is a card now, with when someone last changed each of its texts.
type Card struct {
	Fields

	TitleAt, BodyAt time.Time
	Archived        bool
}

// Issue is an issue now. A provider has one time for all its fields, in whole seconds.
type Issue struct {
	Fields

	UpdatedAt time.Time
}

// Clash is a field that both sides changed, with each side's whole value.
type Clash struct {
	Field string `json:"field"` // title or description
	Lost  string `json:"lost"`
	Won   string `json:"won"`
}

// Merge brings the issue's changes into the card. Afterwards the issue equals its base,
// and whatever the card has beyond its own base is still to be written.
func (b Bases) Merge(card Card, issue Issue) (Bases, Fields, []Clash) {
	b = b.afterWrite(issue.Fields, false)
	next := card.Fields
	var clashes []Clash

	switch theirs := cardTitle(issue.Title); {
	case b.Limits.issueTitle(card.Title) == issue.Title:
		b.Card.Title = card.Title
	case issue.Title == b.Issue.Title:
	case card.Title == b.Card.Title || card.Title == theirs:
		next.Title, b.Card.Title = theirs, theirs
	default:
		clash := newClash("title", card.Title, theirs, issue.before(card.TitleAt))
		next.Title, b.Card.Title, clashes = clash.Won, theirs, append(clashes, clash)
	}

	switch {
	case Normalize(card.Body) == issue.Body:
		b.Card.Body = card.Body
	case issue.Body == b.Issue.Body:
	case card.Body == b.Card.Body:
		next.Body = CardBody(issue.Body)
		b.Card.Body = next.Body
	default:
		theirs, cardWins := CardBody(issue.Body), issue.before(card.BodyAt)
		merged, clashed := mergeBodies(b.Card.Body, card.Body, theirs, cardWins)
		if clashed {
			clashes = append(clashes, newClash("description", card.Body, theirs, cardWins))
		}
		next.Body, b.Card.Body = merged, theirs
	}

	// An issue is open or closed, so if both sides changed that, they agree. An archived card cannot move,
	// so its base lags behind the issue's until it is restored.
	if card.Closed == issue.Closed {
		b.Card.Closed = card.Closed
		if b.Issue.Closed && issue.Closed && issue.Dropped != b.Issue.Dropped { // only its reason has changed
			next.Dropped = issue.Dropped
		}
	} else if !card.Archived && (issue.Closed != b.Issue.Closed || card.Closed == b.Card.Closed) {
		next.Closed, next.Dropped, b.Card.Closed = issue.Closed, issue.Dropped, issue.Closed
	}

	next.Labels = card.Labels.withDiff(b.Issue.Labels, issue.Labels)
	b.Card.Labels = b.Card.Labels.withDiff(b.Issue.Labels, issue.Labels)
	b.Issue = issue.Fields
	return b, next, clashes
}

// before reports whether the issue was last changed before at. Within the same second, the issue counts as later.
func (i Issue) before(at time.Time) bool { return i.UpdatedAt.Before(at.Truncate(time.Second)) }

func newClash(field, card, issue string, cardWins bool) Clash {
	if cardWins {
		return Clash{Field: field, Lost: issue, Won: card}
	}
	return Clash{Field: field, Lost: card, Won: issue}
}

// mergeBodies keeps both sides' changes, and the winner's where they changed the same block.
func mergeBodies(base, card, issue string, cardWins bool) (merged string, clashed bool) {
	winner := func(card, issue string) string { return newClash("", card, issue, cardWins).Won }
	pieces, err := markdown.Pieces(base, card, issue)
	var text strings.Builder
	for _, piece := range pieces {
		if piece.Clash == nil {
			text.WriteString(piece.Text)
		} else {
			clashed = true
			text.WriteString(winner(piece.Clash.Mine, piece.Clash.Theirs))
		}
	}
	if err != nil || markdown.Check(text.String()) != nil {
		return winner(card, issue), true
	}
	return text.String(), clashed
}
