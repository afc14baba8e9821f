package native

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
)

func (c Card) items() int {
	return len(c.Visits) + len(c.Changes) + len(c.Labels) + len(c.Assignees) + len(c.Fields) + len(c.Links) + len(c.Issues) + len(c.PullRequests)
}

func (c *converter) addCard(source Card) {
	c.draft.Cards = append(c.draft.Cards, c.convertCard(source))
	c.cards[c.entry] = Card{} // so that the board is not in memory twice
}

func (c *converter) addFormerCard(source FormerCard) {
	card := draft.FormerCard{Card: c.convertCard(source.Card)}
	c.need(len(card.Visits) == 0 || card.LastVisit().LeftAt != nil, "a last visit that has ended")
	c.need(len(source.Changes)+len(source.Links) == 0 && source.Share == nil, "no “links”, no “changes” and no “share”")
	if source.TakenBy == nil {
		c.need(source.Number == 0 && source.Title+source.Description == "", "a “taken_by”, or else no number and no text")
	} else {
		_, isCard := c.byNumber[source.Number]
		_, isCopy := c.takenByNumber[source.Number]
		c.need(!isCard && !isCopy && source.Number > 0 && source.Number <= draft.MaxCardNumber, "a “number” of its own")
		card.TakenBy, c.takenByNumber[source.Number] = new(c.person(*source.TakenBy)), c.entry
		c.draft.LastNumber = max(c.draft.LastNumber, source.Number)
	}
	for _, number := range source.Children {
		card.Children = append(card.Children, c.card(number))
	}
	for _, note := range source.Notes {
		c.need(note >= 1 && note <= len(c.notes), "“notes” that are in the file")
		card.Notes = append(card.Notes, note-1)
	}
	c.draft.FormerCards = append(c.draft.FormerCards, card)
}

func (c *converter) convertCard(source Card) draft.Card {
	card := draft.Card{
		Number: source.Number, Key: source.OldKey, Title: source.Title, Description: source.Description, Saved: c.save(source.Save),
		Values: c.shortFields(cardfield.Values(source.Sparse)), Fields: c.fieldValues(source.Fields),
		CreatedAt: *c.past(&source.CreatedAt), CreatedAtEstimated: source.CreatedAtEstimated,
		Visits: c.visits(source.Visits), SourceID: fmt.Sprint(source.Number, source.CreatedAt.UnixMilli()),
		Issues: c.issues(source.Issues), PullRequests: c.pullRequests(source.PullRequests),
	}
	if source.Parent != 0 {
		card.Parent, card.Share = new(c.card(source.Parent)), source.Share
	}
	c.need(source.Share == nil || source.Parent != 0 && *source.Share >= 0 && *source.Share <= 100, "a “parent” for its “share”, which is from 0 to 100")
	for _, link := range source.Links {
		kind := draft.LinkKind(c.oneOf("kind", link.Kind, cardfield.LinkKinds...))
		card.Links = append(card.Links, draft.Link{Kind: kind, Other: new(c.card(link.Card))})
	}
	card.Labels = c.labelIndexes(source.Labels)
	for _, person := range source.Assignees {
		card.Assignees = append(card.Assignees, c.person(person))
	}
	for _, change := range source.Changes {
		card.Changes = append(card.Changes, c.change(change))
	}
	card.ChangedAt = lastChange(&card)
	return card
}

// lastChange leaves out comments, since a newer export lacks those that were deleted.
func lastChange(card *draft.Card) (last time.Time) {
	note := func(at *time.Time) {
		if at != nil && at.After(last) {
			last = *at
		}
	}
	note(card.Saved.At)
	for _, visit := range card.Visits {
		note(&visit.EnteredAt)
		note(visit.LeftAt)
	}
	for _, change := range card.Changes {
		note(&change.At)
	}
	return last
}

func (c *converter) labelIndexes(places []int) (indexes []int) {
	for _, place := range places {
		c.need(place >= 1 && place <= len(c.labels), "“labels” that are in the file")
		indexes = append(indexes, place-1)
	}
	return indexes
}

func (c *converter) shortFields(values cardfield.Values) cardfield.Values {
	if e := values.Estimate; e != nil {
		c.need(*e >= 0 && *e <= draft.MaxEstimate && math.Round(*e*100)/100 == *e, "an “estimate” from 0 to 1,000,000, with at most two decimals")
	}
	if values.Priority != nil {
		c.need(slices.Contains(cardfield.Priorities, *values.Priority), "a “priority” that is urgent, high, medium or low")
	}
	values.StartDate, values.DueDate = c.date("start_date", values.StartDate), c.date("due_date", values.DueDate)
	return values
}

// date takes an empty text for no date.
func (c *converter) date(key string, date *string) *string {
	if date == nil || *date == "" {
		return nil
	}
	if cardfield.ParseDate(date) == nil {
		c.need(false, "a “"+key+"” such as 2026-03-12")
	}
	return date
}

// card gives the index of the card with a number.
func (c *converter) card(number int64) int {
	index, known := c.byNumber[number]
	c.need(known, "to name only cards that are in the file")
	return index
}

func (c *converter) visits(source []Visit) []draft.Visit {
	c.need(len(source) > 0, "“visits”, to say which column it is in")
	visits, free := make([]draft.Visit, len(source)), &time.Time{}
	for i, visit := range source {
		known := c.need(visit.Column >= 1 && visit.Column <= len(c.columns), "visits to columns that are in the file")
		c.need(!known || visit.LeftAt != nil || c.columns[visit.Column-1].DeletedAt == nil, "to be in a column that is not deleted")
		c.need(free != nil && !visit.EnteredAt.Before(*free) && (visit.LeftAt == nil || !visit.LeftAt.Before(visit.EnteredAt)),
			"visits in order of time, each ending before the next")
		visits[i] = draft.Visit{
			Column: visit.Column - 1, EnteredAt: *c.past(&visit.EnteredAt), LeftAt: c.past(visit.LeftAt),
			By: c.person(visit.By), HistoryMissing: visit.HistoryMissing, EntryUnknown: visit.EntryUnknown,
		}
		free = visit.LeftAt
	}
	return visits
}

func (c *converter) change(source Change) draft.Change {
	isCustom := strings.HasPrefix(c.text(source.Field), cardfield.CustomPrefix)
	c.need(isCustom || slices.Contains(cardfield.InHistory, source.Field), "changes only to fields that a card has")
	for _, value := range []*string{source.From, source.To} {
		if value != nil {
			c.text(*value)
		}
	}
	return draft.Change{Field: source.Field, From: source.From, To: source.To, By: c.person(source.By), At: *c.past(&source.At)}
}

func (c *converter) addComment(source Comment) {
	comment := draft.Comment{Body: source.Body, By: c.person(source.By), CreatedAt: *c.past(&source.CreatedAt), EditedAt: c.past(source.EditedAt)}
	comment.OnIssues = c.issueComments(source.OnIssues)
	for _, reaction := range source.Reactions {
		c.need(reaction.Emoji.IsKnown(), "reactions with a known “emoji”")
		comment.Reactions = append(comment.Reactions, draft.Reaction{Emoji: string(reaction.Emoji), By: c.person(reaction.By)})
	}
	if index, taken := c.takenByNumber[source.Card]; taken {
		c.draft.FormerCards[index].Comments = append(c.draft.FormerCards[index].Comments, comment)
	} else if index := c.card(source.Card); c.fault == nil {
		c.draft.Cards[index].Comments = append(c.draft.Cards[index].Comments, comment)
	}
}
