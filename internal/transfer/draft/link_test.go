package draft

import (
	"fmt"
	"slices"
	"testing"
)

func TestLinksAreResolvedOnceEachAndWithoutCycles(t *testing.T) {
	b := Board{Cards: []Card{
		{Key: "A-1", Links: []Link{{Kind: BlockedBy, Key: "a-2"}, {Kind: Related, Key: "A-3"}, {Kind: Blocks, Key: "A-3"}, {Kind: Related, Key: "B-1"}}},
		{Key: "A-2", Links: []Link{{Kind: Blocks, Key: "A-1"}, {Kind: BlockedBy, Other: new(2)}, {Kind: DuplicatedBy, Key: "A-3"}}},
		{Key: "A-3", Links: []Link{{Kind: Related, Key: "A-1"}, {Kind: Related, Key: "A-3"}, {Kind: DuplicateOf, Key: "A-3"}}},
	}}
	b.fitLinks()
	var links []string
	for _, card := range b.Cards {
		for _, link := range card.Links {
			links = append(links, fmt.Sprint(card.Key, " ", link.Kind, " ", b.Cards[*link.Other].Key))
		}
	}
	if want := []string{"A-1 blocked_by A-2", "A-1 related A-3", "A-2 blocked_by A-3", "A-3 duplicate_of A-2"}; !slices.Equal(links, want) {
		t.Errorf("the links are %q, and should be %q", links, want)
	}
	if warnings := b.Warnings.Sentences(); len(warnings) != 2 {
		t.Errorf("the warnings are %q, and should tell of an unknown card and of cycles", warnings)
	}

	b = Board{Cards: make([]Card, maxLinks+2)}
	for i := range maxLinks + 1 {
		b.Cards[i+1].Links = []Link{{Kind: BlockedBy, Other: new(0)}}
	}
	if b.fitLinks(); len(b.Cards[maxLinks].Links) != 1 || len(b.Cards[maxLinks+1].Links) != 0 {
		t.Error("only the link past the limit should be left out")
	}
}
