// Package kanban makes a draft from what every Kanban tool's export has: lists, labels and cards that name each other by id,
// and perhaps a log. Each tool's reader only says where its file keeps those.
package kanban

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// A Builder takes lists and labels first, then cards, each in order.
type Builder struct {
	*draft.Board

	choices   draft.Choices
	columns   map[string]int // by list id
	labels    map[string]label
	labelled  map[label]int  // indexes into the board's labels
	cards     map[string]int // by id
	roster    Roster
	relations []relation
	doneList  *int // where finished cards go, once one has needed it
	textBytes int
}

func New(name, description string, choices draft.Choices) *Builder {
	return &Builder{
		Board:   &draft.Board{Name: strings.TrimSpace(name), Description: strings.TrimSpace(description), Zone: choices.Zone},
		choices: choices, roster: Roster{}, columns: map[string]int{}, labels: map[string]label{}, labelled: map[label]int{}, cards: map[string]int{},
	}
}

type List struct {
	ID, Name   string
	Done       bool // the tool says so. Otherwise the name suggests a kind.
	Limit      int64
	HardLimit  bool
	Archived   bool
	ArchivedAt time.Time
}

func (b *Builder) AddList(list List) error {
	if b.HasList(list.ID) || list.ID == "" {
		return draft.Unreadable("The list “%s” has no “id” of its own. Export the board again.", draft.Shorten(list.Name, 40))
	}
	name, kind := strings.TrimSpace(list.Name), draft.GuessKind(list.Name)
	if list.Done && kind != "dropped" {
		kind = "done"
	}
	column := draft.Column{SourceID: list.ID, Name: name, Kind: b.choices.KindOf(name, kind)}
	if list.Limit > 0 && list.Limit < 1<<31 {
		column.WIPLimit = new(int32(list.Limit))
		if list.HardLimit {
			column.WIPMode = "hard"
		}
	}
	if list.Archived {
		column.ArchivedAt = new(Earliest(cmp.Or(list.ArchivedAt, b.choices.Now), b.choices.Now))
	}
	b.columns[list.ID], b.Columns = len(b.Columns), append(b.Columns, column)
	return nil
}

// MergeList makes a list another name for one that has been added.
func (b *Builder) MergeList(id, into string) { b.columns[id] = b.columns[into] }

func (b *Builder) HasList(id string) bool {
	_, known := b.columns[id]
	return known
}

type Card struct {
	draft.Card
	Past

	ID         string
	ParentID   string
	LabelIDs   []string
	Start, Due time.Time
	Relations  []Relation
	Values     []Value
	Checklists []Checklist
	Addresses  []Address
	Files      []File
}

// A Relation is a link to the card with that id.
type Relation struct {
	Kind draft.LinkKind
	ID   string
}

// A relation with no kind names a parent.
type relation struct {
	Relation

	card int
}

func (b *Builder) AddCard(source Card) error {
	card := source.Card
	card.SourceID, card.Title = source.ID, strings.TrimSpace(card.Title)
	if _, repeated := b.cards[source.ID]; repeated || source.ID == "" {
		return draft.Unreadable("The card “%s” has no “id” of its own. Export the board again.", draft.Shorten(card.Title, 40))
	} else if len(b.Cards) == draft.MaxCards {
		return draft.Unreadable("The board has more than %d cards, which is the most that can be imported.", draft.MaxCards)
	}
	if !b.HasList(source.List) {
		source.List = b.strayList(card.Title)
	}
	b.label(&card, source.LabelIDs)
	card.StartDate, card.DueDate = b.dayOrNil(source.Start), b.dayOrNil(source.Due)
	if card.DueDate != nil {
		b.Warn(card.Title, "Due dates keep their day in the time zone "+b.Zone.String()+", but not their time of day.")
	}
	card.ChangedAt = cmp.Or(card.ChangedAt, source.LastActivity)
	b.replay(source.Past, &card)
	b.keepPeople(&card)

	addresses := slices.Concat(source.Addresses, b.attach(&card, source.Files))
	card.Description = draft.Paragraphs(card.Description, checklists(source.Checklists),
		section("Attachments", links(addresses)), b.setValues(&card, source.Values))
	// A field's name is in the file once, but may be in a description for every card.
	if b.textBytes += len(card.Description); b.textBytes > draft.MaxFileBytes {
		return draft.Unreadable("The cards' descriptions and custom fields come to more than 200 MB.")
	}

	index := len(b.Cards)
	if source.ParentID != "" {
		b.relations = append(b.relations, relation{Relation{ID: source.ParentID}, index})
	}
	for _, to := range source.Relations {
		b.relations = append(b.relations, relation{to, index})
	}
	b.cards[source.ID], b.Cards = index, append(b.Cards, card)
	return nil
}

// strayList adopts a card whose list is not in the file.
func (b *Builder) strayList(title string) string {
	const id = "\x00stray"
	_ = b.AddList(List{ID: id, Name: "No list"}) // refused if it is there already
	b.Warn(title, "Cards whose list is not in the file are in the column “No list”.")
	return id
}

func (b *Builder) keepPeople(card *draft.Card) {
	named, seen := card.Assignees[:0], map[draft.Person]bool{}
	for _, person := range card.Assignees {
		if person != (draft.Person{}) && !seen[person] {
			named = append(named, person)
		}
		seen[person] = true
	}
	if card.Assignees = named; seen[draft.Person{}] {
		b.Warn(card.Title, "Assignees whom the file does not name were left out.")
	}
	for i := range card.Comments {
		if comment := &card.Comments[i]; comment.CreatedAt.IsZero() {
			comment.CreatedAt, comment.StatedAt = card.CreatedAt, draft.Undated
		}
	}
	slices.SortStableFunc(card.Comments, func(a, b draft.Comment) int { return a.CreatedAt.Compare(b.CreatedAt) })
}

// Finish links the cards to each other.
func (b *Builder) Finish() *draft.Board {
	for _, r := range b.relations {
		card := &b.Cards[r.card]
		switch other, known := b.cards[r.ID]; {
		case !known:
			b.Warn(card.Title, "Links to parents and other cards that are not on the board were left out.")
		case r.Kind == "":
			card.Parent = &other
		default:
			card.Links = append(card.Links, draft.Link{Kind: r.Kind, Other: &other})
		}
	}
	return b.Board
}

func (b *Builder) Warn(title, sentence string) { b.Warnings.AddFor("card", title, sentence) }

// Day is the day on which an instant falls, in the chosen zone.
func (b *Builder) Day(at time.Time) string { return at.In(b.Zone).Format(time.DateOnly) }

func (b *Builder) dayOrNil(at time.Time) *string {
	if at.IsZero() {
		return nil
	}
	return new(b.Day(at))
}

// SortBy keeps the file's order among equals.
func SortBy[T any, K cmp.Ordered](items []T, key func(T) K) {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

// GroupBy keeps the order within each group.
func GroupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
