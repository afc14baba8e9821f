package reconcile_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/laneway/internal/tracker/reconcile"
)

func fields(texts ...string) *rapid.Generator[reconcile.Fields] {
	text := rapid.SampledFrom(append(texts, "One", "One\n\nTwo", "Uno\n\nTwo", "- One\n- Two"))
	labels := rapid.SliceOfDistinct(rapid.SampledFrom([]string{"bug", "Bug", "docs", "ui"}), strings.ToLower)
	return rapid.Custom(func(t *rapid.T) reconcile.Fields {
		return reconcile.Fields{
			Title: text.Draw(t, "title"), Body: text.Draw(t, "body"), Closed: rapid.Bool().Draw(t, "closed"), Labels: labels.Draw(t, "labels"),
		}
	})
}

// Whatever both sides did, and whether or not the reply arrives, one write is enough.
func TestOneWriteSettlesBothSides(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bases := reconcile.FromIssue(reconcile.GitHub, fields().Draw(t, "base"))
		at := time.Unix(rapid.Int64Range(0, 2).Draw(t, "card's time"), 0)
		card := reconcile.Card{Fields: fields("Spaced  \r\n", strings.Repeat("long", 100)).Draw(t, "card"), TitleAt: at, BodyAt: at}
		issue := reconcile.Issue{Fields: fields().Draw(t, "issue"), UpdatedAt: time.Unix(1, 0)}

		bases, card.Fields, _ = bases.Merge(card, issue)
		issue.Fields, bases.Sent = bases.Wanted(card.Fields), new(card.Fields)
		if rapid.Bool().Draw(t, "answered") {
			bases = bases.Answered(issue.Fields)
		}
		bases, next, clashes := bases.Merge(card, issue)

		if !next.Equal(card.Fields) || len(clashes) > 0 || bases.MustWrite(next) {
			t.Fatalf("the write echoed: card %+v, clashes %+v, bases %+v", next, clashes, bases)
		}
		if reconcile.Normalize(next.Body) != issue.Body || next.Closed != issue.Closed || !next.Labels.Equal(issue.Labels) {
			t.Fatalf("card %+v differs from issue %+v", next, issue.Fields)
		}
	})
}

func TestAnUnansweredBodyIsKnownAmongLaterEdits(t *testing.T) {
	bases := reconcile.FromIssue(reconcile.GitHub, reconcile.Fields{Body: "A\n\nB"})
	bases.Sent = &reconcile.Fields{Body: "A sent\n\nB"}
	card := reconcile.Card{Fields: reconcile.Fields{Body: "A again\n\nB"}}
	_, next, clashes := bases.Merge(card, reconcile.Issue{Fields: reconcile.Fields{Body: "A sent\n\nB there"}})
	if reconcile.Normalize(next.Body) != "A again\n\nB there" || len(clashes) > 0 {
		t.Errorf("got %q, with clashes %q", next.Body, clashes)
	}
}

func TestLabelsMergeAsSets(t *testing.T) {
	bases := reconcile.FromIssue(reconcile.GitHub, reconcile.Fields{Labels: reconcile.Labels{"kept", "removed here", "removed there"}})
	card := reconcile.Card{Fields: reconcile.Fields{Labels: reconcile.Labels{"kept", "removed there", "added here", "both"}}}
	issue := reconcile.Issue{Fields: reconcile.Fields{Labels: reconcile.Labels{"KEPT", "removed here", "added there", "Both"}}}
	_, next, _ := bases.Merge(card, issue)
	if want := (reconcile.Labels{"kept", "added here", "both", "added there"}); !slices.Equal(next.Labels, want) {
		t.Errorf("got %q, want %q", next.Labels, want)
	}
}
