// Package sheet reads a board from a table: Jira's or Linear's CSV, stage dates, or any
// spreadsheet with a title and a status. They differ only in which field holds what.
package sheet

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// Read takes UTF-8 text, and stops where that passes a limit. Even with an error it returns the
// layout, if it got that far, since other choices may mend the error.
func Read(source io.Reader, choices draft.Choices) (*draft.Board, *Layout, error) {
	text, err := newSpool(source)
	if err != nil {
		return nil, nil, err
	}
	defer text.file.Discard()
	if start, _ := io.ReadAll(io.LimitReader(text, 100)); bytes.Count(start, []byte{0}) > 2 { // the spool gives any error again
		return nil, nil, draft.Unreadable("The file is not UTF-8 text. If it is UTF-16, choose that encoding, or save it again as CSV in UTF-8.")
	}
	t, err := openTable(text)
	if err != nil {
		return nil, nil, err
	}
	layout, err := survey(t)
	if err != nil {
		return nil, nil, err
	}
	if err := layout.assign(choices.Fields); err != nil {
		return nil, nil, err
	}
	if err := layout.require(t.header.line); err != nil {
		return nil, layout, err
	}
	if err := layout.settleDateOrder(t, choices.DateOrder); err != nil {
		return nil, layout, err
	}
	c := newConverter(layout, choices)
	if err := c.convert(t); err != nil {
		return nil, layout, err
	}
	return c.board, layout, nil
}

func (l *Layout) require(line int) error {
	var missing Role
	switch {
	case l.has(Stage) && l.has(Status):
		return draft.Unreadable("A card's column can come from a status or from stage dates, but not from both. Choose one.")
	case !l.has(Title) && (!l.has(Stage) || !l.has(Key) && !l.has(ID)):
		missing = Title
	case !l.has(Status) && !l.has(Stage):
		missing = Status
	default:
		return nil
	}
	return draft.Unreadable("No field of the header on line %d looks like the %s. It has %s. Choose which one is the %[2]s, or rename it.",
		line, missing, l.list(8, func(Field) bool { return true }))
}

// list names the first few fields that are wanted.
func (l *Layout) list(limit int, wanted func(Field) bool) string {
	var names []string
	for _, field := range l.Fields {
		if name := "“" + draft.Shorten(field.Header, 40) + "”"; wanted(field) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}

type converter struct {
	*Layout

	choices  draft.Choices
	board    *draft.Board
	captions []string // of the fields, as Markdown
	records  []record // beside board.Cards
	statuses statuses
	labels   map[string]int    // by lower-case name
	people   map[string]string // Jira's names, by account id

	items, textBytes int
}

func newConverter(layout *Layout, choices draft.Choices) *converter {
	c := &converter{
		Layout: layout, choices: choices, labels: map[string]int{}, people: map[string]string{},
		board: &draft.Board{Zone: choices.Zone, Cards: make([]draft.Card, 0, layout.rows)}, records: make([]record, 0, layout.rows),
	}
	for _, field := range layout.Fields {
		c.captions = append(c.captions, draft.Literal(draft.Shorten(caption(field.Header), draft.MaxName)))
		if plain(field.Header) == "project name" && field.Example != "" {
			c.board.Name = field.Example
		}
	}
	return c
}

func (c *converter) convert(t *table) error {
	if left := c.list(30, func(f Field) bool { return f.Role == Ignore && f.Example != "" }); left != "" {
		c.board.Warnings.Add("These fields were left out: " + left + ".")
	}
	if kept := c.list(30, func(f Field) bool { return f.Role == Text && f.Example != "" }); kept != "" {
		c.board.Warnings.Add("These fields are kept as text, in the description: " + kept + ".")
	}
	if err := c.learnPeople(t); err != nil {
		return err
	}
	if err := t.eachRow(c.addRow); err != nil {
		return err
	}
	if len(c.records) == 0 {
		return draft.Unreadable("No row below the header on line %d has a title, so there is nothing to import.", t.header.line)
	}
	if c.Format == "stages" {
		c.followStages()
	} else {
		c.followStatuses()
	}
	c.numberCards()
	return c.linkParents()
}

// warn names the line, since that is how a person finds the row.
func (c *converter) warn(line int, sentence string) { c.board.Warnings.AddLine(line, sentence) }
