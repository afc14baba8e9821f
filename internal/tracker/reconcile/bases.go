package reconcile

import (
	"cmp"
	"slices"

	"example.com/laneway/internal/markdown"
)

// Bases holds each side's last agreed values. A side has changed a field only when it differs
// from its own base, so the two may differ for good, as a title cut to fit does.
type Bases struct {
	Card  Fields `json:"card"`
	Issue Fields `json:"issue"`
	// Sent is the card as it was for a write to the issue whose outcome is not yet known.
	Sent *Fields `json:"sent,omitempty"`

	Limits Limits `json:"-"`
}

// FromIssue starts with an issue. The card to create for it is in Card.
func FromIssue(limits Limits, issue Fields) Bases {
	card := issue
	card.Title, card.Body = cardTitle(issue.Title), CardBody(issue.Body)
	return Bases{Card: card, Issue: issue, Limits: limits}
}

// FromCard starts with a card, and returns the issue to create for it, which can only be open.
func FromCard(limits Limits, card Fields) (Bases, Fields) {
	card.Closed, card.Dropped = false, false
	issue := Bases{Limits: limits}.Wanted(card)
	issue.Title = cmp.Or(issue.Title, "Untitled")
	b := Bases{Card: Fields{Title: card.Title}, Issue: Fields{Title: issue.Title, Body: issue.Body}, Sent: &card, Limits: limits}
	if limits.bodyFits(card.Body) {
		b.Card.Body = card.Body
	}
	return b, issue
}

// Wanted is the issue with the card's changes, as far as the provider can hold them.
func (b Bases) Wanted(card Fields) Fields {
	issue := b.Issue
	if card.Title != b.Card.Title {
		issue.Title = b.Limits.issueTitle(card.Title)
	}
	if card.Body != b.Card.Body && b.Limits.bodyFits(card.Body) {
		issue.Body = Normalize(card.Body)
	}
	if card.Closed != b.Card.Closed && card.Closed != issue.Closed {
		issue.Closed, issue.Dropped = card.Closed, card.Dropped
	}
	issue.Labels = slices.DeleteFunc(issue.Labels.withDiff(b.Card.Labels, card.Labels), b.cannotSend)
	return issue
}

func (b Bases) cannotSend(label string) bool {
	return !b.Issue.Labels.Has(label) && b.Limits.labelFault(label) != ""
}

// MustWrite reports whether the card has changes that the issue lacks.
func (b Bases) MustWrite(card Fields) bool { return !b.Wanted(card).Equal(b.Issue) }

// Answered records the provider's reply to the write in Sent: what came back, not what was asked for.
func (b Bases) Answered(reply Fields) Bases {
	return b.afterWrite(reply, true)
}

// afterWrite moves the bases past the write in Sent. With no reply to go by, a field
// counts as written only if the issue now has the value that was sent.
func (b Bases) afterWrite(issue Fields, answered bool) Bases {
	if b.Sent == nil {
		return b
	}
	sent, wanted := *b.Sent, b.Wanted(*b.Sent)
	if wanted.Title != b.Issue.Title && (answered || issue.Title == wanted.Title) {
		b.Card.Title, b.Issue.Title = sent.Title, issue.Title
	}
	switch {
	case wanted.Body == b.Issue.Body:
	case answered || issue.Body == wanted.Body:
		b.Card.Body, b.Issue.Body = sent.Body, issue.Body
	case includes(issue.Body, b.Issue.Body, wanted.Body): // it was written, and then edited elsewhere
		b.Card.Body, b.Issue.Body = sent.Body, wanted.Body
	}
	if wanted.Closed != b.Issue.Closed && (answered || issue.Closed == wanted.Closed) {
		b.Card.Closed, b.Issue.Closed, b.Issue.Dropped = sent.Closed, issue.Closed, issue.Dropped
	}

	// A provider can drop labels silently. Those that it did stay the card's own change.
	notAdded := wanted.Labels.Minus(b.Issue.Labels).Minus(issue.Labels)
	notRemoved := b.Issue.Labels.Minus(wanted.Labels).Minus(b.Issue.Labels.Minus(issue.Labels))
	reached := append(wanted.Labels.Minus(notAdded), notRemoved...)
	b.Card.Labels, b.Issue.Labels = b.Card.Labels.withDiff(b.Issue.Labels, reached), reached
	b.Sent = nil
	return b
}

// includes reports whether a body already has all the changes that turn from into to.
func includes(body, from, to string) bool {
	merged, clashes, err := markdown.Merge(from, body, to)
	return body != from && err == nil && len(clashes) == 0 && Normalize(merged) == body
}

// UnsentProblem tells the user which part of a card did not reach its issue. It is "" if all did.
func (b Bases) UnsentProblem(card Fields) string {
	switch unsent := slices.IndexFunc(card.Labels, b.cannotSend); {
	case card.Body != b.Card.Body && !b.Limits.bodyFits(card.Body):
		return "The description is longer than " + b.Limits.Provider + " allows, so it was not sent."
	case unsent >= 0:
		return "The label “" + card.Labels[unsent] + "” " + b.Limits.labelFault(card.Labels[unsent]) + ", so it was not sent."
	case !b.Wanted(card).Labels.Equal(b.Issue.Labels):
		return b.Limits.Provider + " ignored the change of labels. That needs a token with push access to the repository."
	}
	return ""
}
