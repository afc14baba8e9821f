// Package trello reads the JSON that Trello exports for a board.
package trello

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// Read reads UTF-8 text to its end. The zone decides on which day a due time falls.
func Read(text io.Reader, zone *time.Location, now time.Time) (*draft.Board, error) {
	e, err := decode(text)
	if err != nil {
		return nil, err
	}
	board := &draft.Board{Name: strings.TrimSpace(e.Name), Description: strings.TrimSpace(e.Desc), Zone: zone, Warnings: e.warnings}
	c := &converter{export: e, board: board, now: now}
	c.people = map[string]string{}
	for _, m := range c.Members {
		c.people[m.ID] = c.roster.name(m)
	}
	for name, m := range c.roster {
		board.NoteMember(name, m.Username)
	}
	c.warnOfBoard()
	if err := c.addColumns(); err != nil {
		return nil, err
	}
	c.addLabels()
	c.indexDetails()
	if err := c.addCards(); err != nil {
		return nil, err
	}
	c.warnOfLeftovers()
	return c.board, nil
}

type converter struct {
	*export

	board *draft.Board
	now   time.Time

	columns    map[string]int    // by list id
	people     map[string]string // names by member id
	labelsByID map[string]label
	labels     map[label]int          // by name and colour
	checklists map[string][]checklist // by card id
	fieldNames map[string]string      // of custom fields and their options, by id

	missingComments int
}

func (c *converter) addColumns() error {
	slices.SortStableFunc(c.Lists, func(a, b list) int { return cmp.Compare(a.Pos, b.Pos) })
	c.columns = map[string]int{}
	for i, l := range c.Lists {
		if _, repeated := c.columns[l.ID]; repeated || l.ID == "" {
			return draft.Unreadable("The list “%s” has no “id” of its own. %s", draft.Shorten(l.Name, 40), howToExport)
		}
		column := draft.Column{Name: strings.TrimSpace(l.Name), Kind: draft.GuessKind(l.Name)}
		softLimit := strings.Trim(string(l.SoftLimit), `"`)
		if limit, err := strconv.ParseInt(softLimit, 10, 32); err == nil && limit > 0 {
			column.WIPLimit = new(int32(limit))
		} else if softLimit != "" && softLimit != "null" {
			c.board.Warnings.AddFor("column", l.Name, "List limits that are not a whole number above zero were left out.")
		}
		if l.Closed {
			column.ArchivedAt = new(earliest(cmp.Or(c.archived[l.ID], c.now), c.now))
		}
		c.columns[l.ID], c.board.Columns = i, append(c.board.Columns, column)
	}
	return nil
}

func (c *converter) addCards() error {
	slices.SortStableFunc(c.Cards, func(a, b card) int { return cmp.Compare(a.Pos, b.Pos) })
	c.adoptStrayCards()
	c.board.Cards = make([]draft.Card, 0, len(c.Cards))
	seen, textBytes := make(map[string]bool, len(c.Cards)), 0
	for i := range c.Cards {
		source := &c.Cards[i]
		if seen[source.ID] || source.ID == "" {
			return draft.Unreadable("The card “%s” has no “id” of its own. %s", draft.Shorten(source.Name, 40), howToExport)
		}
		seen[source.ID] = true

		converted := c.convertCard(source)
		// A custom field's name is in the file once, but in a description for every card.
		if textBytes += len(converted.Description); textBytes > draft.MaxFileBytes {
			return draft.Unreadable("The cards' descriptions and custom fields come to more than 200 MB.")
		}
		c.board.Cards = append(c.board.Cards, converted)
		delete(c.events, source.ID)
		delete(c.checklists, source.ID)
	}
	return nil
}

// adoptStrayCards gives a column to the cards whose list is not in the file.
func (c *converter) adoptStrayCards() {
	const strayList = "\x00stray"
	for i := range c.Cards {
		if _, known := c.columns[c.Cards[i].ListID]; known {
			continue
		}
		if _, added := c.columns[strayList]; !added {
			c.columns[strayList] = len(c.board.Columns)
			c.board.Columns = append(c.board.Columns, draft.Column{Name: "No list", Kind: "todo"})
		}
		c.Cards[i].ListID = strayList
		c.warn(&c.Cards[i], "Cards whose list is not in the file are in the column “No list”.")
	}
}

func (c *converter) convertCard(source *card) draft.Card {
	events := c.events[source.ID]
	slices.Reverse(events) // so that those of the same instant are oldest first too
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })

	converted := draft.Card{
		Number: source.Number, Title: strings.TrimSpace(source.Name), Description: c.describe(source), Labels: c.labelsOf(source),
	}
	for _, id := range source.MemberIDs {
		if name := c.people[id]; name != "" {
			converted.Assignees = append(converted.Assignees, draft.Person{Name: name})
		}
	}
	if source.Due != nil {
		converted.DueDate = new(source.Due.In(c.board.Zone).Format(time.DateOnly))
		c.warn(source, fmt.Sprintf("Due dates keep their day in the time zone %s, but not their time of day.", c.board.Zone))
	}
	for _, e := range events {
		if e.kind == commented {
			converted.Comments = append(converted.Comments, draft.Comment{Body: e.text, By: draft.Person{Name: e.by}, CreatedAt: e.at})
		}
	}
	c.replay(source, events, &converted)
	c.warnOfCard(source, &converted)
	return converted
}
