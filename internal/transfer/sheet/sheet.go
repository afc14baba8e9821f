// Package sheet reads a board from a table: another tool's export, stage dates, or any spreadsheet with a title and a status.
// There is one reader. What sets each tool apart is data, in its profile.
package sheet

import (
	"bytes"
	"io"

	"example.com/laneway/internal/transfer/draft"
)

// Read takes CSV as UTF-8 text, and stops where that passes a limit. Even with an error it returns the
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
	return readTable(t, choices)
}

func readTable(t *table, choices draft.Choices) (*draft.Board, *Layout, error) {
	layout, err := survey(t)
	if err != nil {
		return nil, nil, err
	}
	if err := layout.assign(choices); err != nil {
		return nil, nil, err
	}
	if err := layout.require(t.header.line); err != nil {
		return nil, layout, err
	}
	if err := layout.settleDateOrder(t, choices.DateOrder); err != nil {
		return nil, layout, err
	}
	if err := layout.typeCustomFields(t); err != nil {
		return nil, layout, err
	}
	c := newConverter(layout, choices)
	if err := c.convert(t); err != nil {
		return nil, layout, err
	}
	return c.board, layout, nil
}

type converter struct {
	*Layout

	choices  draft.Choices
	board    *draft.Board
	records  []record // beside board.Cards
	statuses statuses
	labels   map[string]int    // by lower-case name
	people   map[string]string // names, by account id
	zones    zones
	outline  []outlineEntry // the rows above that could be a parent, outermost first

	namesFirstColumns bool // so a card with none has an unknown start
	items, textBytes  int
}

func newConverter(layout *Layout, choices draft.Choices) *converter {
	c := &converter{
		Layout: layout, choices: choices, labels: map[string]int{}, people: map[string]string{}, zones: zones{}, namesFirstColumns: layout.has(CreatedIn),
		board: &draft.Board{Zone: choices.Zone, Cards: make([]draft.Card, 0, layout.rows)}, records: make([]record, 0, layout.rows),
	}
	c.board.Clock = choices.Zone.String() + layout.list(maxFields, func(f Field) bool { return f.datesChange })
	for _, field := range layout.Fields {
		if field.Role == Board && field.Example != "" {
			c.board.Name = field.Example
		} else if field.Role == Custom && field.Type != "" {
			c.board.AddField(field.name, field.Type)
		}
	}
	return c
}

func (c *converter) convert(t *table) error {
	if left := c.list(30, func(f Field) bool { return f.Role == Ignore && f.Example != "" && !c.beginsKeys(f) }); left != "" {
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
	c.numberCards()
	if err := c.resolveReferences(); err != nil {
		return err
	}
	if c.Format == "stages" {
		c.followStages()
	} else {
		c.followStatuses()
	}
	c.sortByRank()
	return nil
}

// warn names the line, since that is how a person finds the row.
func (c *converter) warn(line int, sentence string) { c.board.Warnings.AddLine(line, sentence) }
