// Package trello reads the JSON that Trello exports for a board.
package trello

import (
	"io"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/kanban"
)

// Read reads UTF-8 text to its end.
func Read(text io.Reader, choices draft.Choices) (*draft.Board, error) {
	e, err := decode(text)
	if err != nil {
		return nil, err
	}
	c := &converter{export: e, Builder: kanban.New(e.Name, e.Desc, choices), now: choices.Now}
	c.Warnings = e.warnings
	c.people = map[string]string{}
	for _, m := range c.Members {
		c.people[m.ID] = c.roster.Name(m.FullName, m.Username)
	}
	for name, username := range c.roster {
		c.NoteMember(name, username)
	}
	c.warnOfBoard()
	if err := c.addLists(); err != nil {
		return nil, err
	}
	c.indexDetails()
	if err := c.addCards(); err != nil {
		return nil, err
	}
	c.warnOfLeftovers()
	return c.Finish(), nil
}

type converter struct {
	*export
	*kanban.Builder

	now time.Time

	people     map[string]string      // names by member id
	checklists map[string][]checklist // by card id
	fieldNames map[string]string      // of custom fields and their options, by id

	missingComments int
}

func (c *converter) addLists() error {
	kanban.SortBy(c.Lists, func(l list) position { return l.Pos })
	for _, l := range c.Lists {
		softLimit := strings.Trim(string(l.SoftLimit), `"`)
		limit, err := strconv.ParseInt(softLimit, 10, 32)
		if (err != nil || limit <= 0) && softLimit != "" && softLimit != "null" {
			limit = 0
			c.Warnings.AddFor("column", l.Name, "List limits that are not a whole number above zero were left out.")
		}
		if err := c.AddList(kanban.List{ID: l.ID, Name: l.Name, Limit: limit, Archived: l.Closed, ArchivedAt: c.archived[l.ID]}); err != nil {
			return err
		}
	}
	return nil
}

func (c *converter) addCards() error {
	cards := c.Cards
	kanban.SortBy(cards, func(source card) position { return source.Pos })
	c.Board.Cards = make([]draft.Card, 0, len(cards))
	for i := range cards {
		source := &cards[i]
		converted := c.convert(source)
		if err := c.AddCard(converted); err != nil {
			return err
		}
		c.warnOfCard(source, len(converted.Comments))
		delete(c.events, source.ID)
		delete(c.checklists, source.ID)
	}
	return nil
}

func (c *converter) convert(source *card) kanban.Card {
	converted := kanban.Card{
		Card: draft.Card{Number: source.Number, Title: source.Name, Description: source.Desc},
		ID:   source.ID, Start: source.Start, Due: source.Due, Values: c.values(source), Checklists: c.checklistsOf(source),
	}
	for _, id := range source.MemberIDs {
		converted.Assignees = append(converted.Assignees, draft.Person{Name: c.people[id]})
	}
	for _, a := range source.Attachments {
		if converted.Addresses = append(converted.Addresses, kanban.Address{Name: a.Name, URL: a.URL}); a.IsUpload {
			c.LinkedFiles++
		}
	}
	c.label(source, &converted)
	c.addPast(source, &converted)
	return converted
}
