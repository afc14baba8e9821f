package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
)

// A record is what a row says of its card that cannot be used until every row has been read.
type record struct {
	line    int
	status  int
	id      string
	parents []string
	creator draft.Person

	created, started, finished, updated, archived moment
	stages                                        []moment
	gaps                                          []string
	undated                                       bool
}

// A moment is zero if the file lacks it.
type moment struct {
	time.Time

	wholeDay bool
}

// A parsedRow is one row on its way to being a card.
type parsedRow struct {
	card         draft.Card
	record       record
	status, kind string
	links, notes []string // items of lists in the description
	stage        int
}

func (c *converter) addRow(r row) error {
	in := parsedRow{record: record{line: r.line}}
	for i, field := range c.Fields[:min(len(c.Fields), len(r.cells))] {
		cell := unescape(r.cell(i))
		if c.exact {
			cell = unescape(r.cells[i])
		}
		if field.Role == Stage {
			in.stage++
		}
		// A copy, or the card would keep the whole row in memory.
		if cell == "" || field.Role == Ignore || c.take(&in, field, strings.Clone(cell)) {
			continue
		}
		if field.Role == Stage {
			return draft.Unreadable("On line %d, “%s” under “%s” is not a date. Write it like 2026-03-12, or leave it empty.",
				r.line, draft.Shorten(cell, 40), draft.Shorten(field.Header, 40))
		}
		in.notes = append(in.notes, "- "+c.captions[i]+": "+draft.Literal(cell))
	}
	return c.finish(&in)
}

// take is false for a cell that is to be kept as text.
func (c *converter) take(in *parsedRow, field Field, cell string) bool {
	card, record := &in.card, &in.record
	switch field.Role {
	case Title:
		return setOnce(&card.Title, cell)
	case Status:
		return setOnce(&in.status, cell)
	case Kind:
		return setOnce(&in.kind, cell)
	case Key:
		return setOnce(&card.Key, cell)
	case ID:
		return setOnce(&record.id, cell)
	case Parent:
		record.parents = append(record.parents, cell)
	case Description:
		card.Description = draft.Paragraphs(card.Description, c.markdown(cell))
	case Labels:
		for _, name := range splitList(cell) {
			card.Labels = append(card.Labels, c.label(name))
		}
	case Assignee:
		names := []string{cell} // which may be "Surname, Name"
		if strings.HasSuffix(strings.ToLower(field.Header), "s") {
			names = splitList(cell)
		}
		for _, name := range names {
			card.Assignees = append(card.Assignees, c.choices.Importer.Assignee(name))
		}
	case Creator:
		record.creator = c.choices.Importer.Person(cell)
	case Priority:
		return c.takePriority(in, cell)
	case Estimate:
		return c.takeEstimate(in, cell)
	case Blocked:
		if word := strings.ToLower(cell); isYes(word) {
			card.Blocked = true
		} else if !isNo(word) {
			card.BlockedReason = cell
		}
	case Gaps:
		record.gaps = append(record.gaps, splitList(cell)...)
		return c.Format == "stages"
	case Undated:
		word := strings.ToLower(cell)
		record.undated = isYes(word)
		return c.Format == "stages" && (record.undated || isNo(word))
	case Comment:
		card.Comments = append(card.Comments, c.comment(cell))
	case Link:
		link, ok := linkItem(cell)
		if ok {
			in.links = append(in.links, link)
		}
		return ok
	default:
		return field.Role.holdsDates() && c.takeDate(in, field, cell)
	}
	return true
}

func setOnce[T comparable](place *T, value T) bool {
	*place = cmp.Or(*place, value)
	return *place == value
}

func isYes(word string) bool { return slices.Contains([]string{"yes", "y", "true", "1", "x"}, word) }

func isNo(word string) bool {
	return isPlaceholder(word) || slices.Contains([]string{"no", "n", "false", "0"}, word)
}

func (c *converter) takeEstimate(in *parsedRow, cell string) bool {
	value, ok := parseEstimate(cell)
	if !ok && !isPlaceholder(cell) {
		c.warn(in.record.line, "Estimates that are not a number from 0 to 1,000,000, with at most two decimals, are kept as text in the description.")
		return false
	}
	if ok && in.card.Estimate == nil {
		in.card.Estimate = &value
	}
	return !ok || *in.card.Estimate == value
}

func (c *converter) takeDate(in *parsedRow, field Field, cell string) bool {
	record := &in.record
	if word := strings.ToLower(cell); isPlaceholder(cell) || field.Role == Archived && isNo(word) {
		return true
	} else if field.Role == Archived && isYes(word) {
		record.archived = moment{Time: c.choices.Now}
		return true
	}
	d, ok := parseDate(cell)
	if !ok {
		c.warn(record.line, "Values under “"+draft.Shorten(field.Header, 40)+"” that are not dates are kept as text in the description. Write them like 2026-03-12.")
		return false
	}
	at := c.momentOf(d)
	switch field.Role {
	case Start:
		return c.setDay(&in.card.StartDate, d)
	case Due:
		return c.setDay(&in.card.DueDate, d)
	case Stage:
		record.stages = append(record.stages, make([]moment, in.stage-len(record.stages))...) // any before it were skipped
		record.stages[in.stage-1] = at
	case Created:
		return setOnce(&record.created, at)
	case Started:
		return setOnce(&record.started, at)
	case Updated:
		return setOnce(&record.updated, at)
	case Archived: // a date says more than another field's yes
		record.archived = at
	default: // Linear has one field for completed, and one for canceled
		if at.After(record.finished.Time) {
			record.finished = at
		}
	}
	return true
}

// setDay takes the day as written: Linear gives it as midnight in UTC.
func (c *converter) setDay(place **string, d date) bool {
	day := d.day(c.orderOf(d)).Format(time.DateOnly)
	*place = cmp.Or(*place, &day)
	return **place == day
}

func (c *converter) orderOf(d date) string {
	if d.open && slices.Contains(d.orders, c.DateOrder) {
		return c.DateOrder
	}
	return d.orders[0]
}

func (c *converter) momentOf(d date) moment {
	return moment{d.instant(c.orderOf(d), c.choices.Zone), d.clock == nil}
}

var labelColors = []string{"blue", "green", "orange", "purple", "teal", "pink", "yellow", "red"}

func (c *converter) label(name string) int {
	key := matchKey(name)
	if _, known := c.labels[key]; !known {
		c.labels[key] = len(c.board.Labels)
		c.board.Labels = append(c.board.Labels, draft.Label{Name: name, Color: labelColors[len(c.board.Labels)%len(labelColors)]})
	}
	return c.labels[key]
}

// A link is an address, or Jira's "date;author;name;address".
var linkCell = regexp.MustCompile(`^(?:[^;]*;[^;]*;(.*);)?(https?://[^\s<>\\]+)$`)

func linkItem(cell string) (string, bool) {
	parts := linkCell.FindStringSubmatch(cell)
	switch {
	case parts == nil:
		return "", false
	case parts[1] == "":
		return "- <" + parts[2] + ">", true
	}
	return "- [" + draft.Literal(parts[1]) + "](<" + parts[2] + ">)", true
}

var total = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|summe|gesamt):?$`)

func (c *converter) finish(in *parsedRow) error {
	card, line := &in.card, in.record.line
	if c.Format == "stages" {
		card.Title = cmp.Or(card.Title, card.Key, in.record.id)
	}
	if card.Title+card.Key+card.Description == "" {
		c.warn(line, "Rows with no title, key or description were left out.")
		return nil
	}
	if in.status == "" && len(in.record.stages) == 0 && total.MatchString(cmp.Or(card.Title, card.Key)) {
		c.warn(line, "Rows of totals were left out.")
		return nil
	}
	card.Description = draft.Paragraphs(card.Description, section("Links", in.links), section("Fields", in.notes))
	if c.Format != "stages" {
		in.record.status = c.statuses.add(in)
	}
	c.board.Cards, c.records = append(c.board.Cards, *card), append(c.records, in.record)

	c.items += 1 + len(card.Labels) + len(card.Assignees) + len(card.Comments) + len(in.record.stages) + len(in.record.gaps) + len(in.record.parents)
	c.textBytes += len(card.Description) // a header is in the file once, but may be in every description
	switch {
	case len(c.statuses.all) > draft.MaxColumns:
		return draft.Unreadable("By line %d there are more than %d statuses, and a board can have that many columns. Check which field is the status.", line, draft.MaxColumns)
	case len(c.labels) > draft.MaxLabels:
		return draft.Unreadable("By line %d there are more than %d labels, which is the most that a board can have. Keep that field as text.", line, draft.MaxLabels)
	case c.items > draft.MaxItems:
		return draft.Unreadable("By line %d there are more than %d cards, dates, labels and other items in all.", line, draft.MaxItems)
	case c.textBytes > draft.MaxFileBytes:
		return draft.Unreadable("By line %d the descriptions, with the fields kept as text, come to more than 200 MB. Leave some fields out.", line)
	}
	return c.board.Offload(&c.board.Cards[len(c.board.Cards)-1])
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "### " + heading + "\n\n" + strings.Join(items, "\n")
}
