package draft

import (
	"slices"
	"strings"
)

// maxLinks is the schema's limit for one card, counting both directions.
const maxLinks = 500

// A LinkKind is what a card is to another.
type LinkKind string

const (
	BlockedBy    LinkKind = "blocked_by"
	Blocks       LinkKind = "blocks"
	Related      LinkKind = "related"
	DuplicateOf  LinkKind = "duplicate_of"
	DuplicatedBy LinkKind = "duplicated_by"
)

// A Link names another card of the file. It may be given at either end, or at both.
// Fit leaves each link once, as BlockedBy, Related or DuplicateOf, and with Other set.
type Link struct {
	Kind  LinkKind
	Other *int   // an index into Board.Cards
	Key   string // without Other: that card's key in the tool that it comes from
}

var reversed = map[LinkKind]LinkKind{Blocks: BlockedBy, DuplicatedBy: DuplicateOf}

type edge struct {
	from, to int
	kind     LinkKind
}

func (b *Board) fitLinks() {
	kept, counts := map[edge]bool{}, map[int]int{}
	for _, e := range b.takeLinks() {
		switch {
		case kept[e] || e.kind == Related && (e.from == e.to || kept[edge{e.to, e.from, Related}]):
		case counts[e.from] >= maxLinks || counts[e.to] >= maxLinks:
			b.Warnings.AddFor("card", b.Cards[e.from].Title, "A card can have 500 links, so further ones were left out.")
		default:
			kept[e] = true
			counts[e.from]++
			counts[e.to]++
			b.Cards[e.from].Links = append(b.Cards[e.from].Links, Link{Kind: e.kind, Other: &e.to})
		}
	}
	b.cutCycles(BlockedBy)
	b.cutCycles(DuplicateOf)
}

// takeLinks empties the cards' lists, and returns the links whose other card is known, each the way round that it is stored.
func (b *Board) takeLinks() (edges []edge) {
	byKey := map[string]*int{}
	for i := range b.Cards {
		if key := b.Cards[i].Key; key != "" {
			byKey[strings.ToUpper(key)] = &i
		}
	}
	for i := range b.Cards {
		for _, link := range b.Cards[i].Links {
			if link.Other == nil {
				link.Other = byKey[strings.ToUpper(link.Key)]
			}
			if link.Other == nil {
				b.Warnings.AddFor("card", b.Cards[i].Title, "Links to cards that are not in the file were left out.")
			} else if kind, isReversed := reversed[link.Kind]; isReversed {
				edges = append(edges, edge{*link.Other, i, kind})
			} else {
				edges = append(edges, edge{i, *link.Other, link.Kind})
			}
		}
		b.Cards[i].Links = nil
	}
	return edges
}

// cutCycles walks the links of one kind depth first, and drops each that leads back to a card on its path.
func (b *Board) cutCycles(kind LinkKind) {
	seen, onPath := make([]bool, len(b.Cards)), make([]bool, len(b.Cards))
	var visit func(int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i], onPath[i] = true, true
		card := &b.Cards[i]
		card.Links = slices.DeleteFunc(card.Links, func(link Link) bool {
			closes := link.Kind == kind && onPath[*link.Other]
			if closes {
				b.Warnings.AddFor("card", card.Title, "Links that would make a cycle were left out.")
			}
			return closes
		})
		for _, link := range card.Links {
			if link.Kind == kind {
				visit(*link.Other)
			}
		}
		onPath[i] = false
	}
	for i := range b.Cards {
		visit(i)
	}
}
