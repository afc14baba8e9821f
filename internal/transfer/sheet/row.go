package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A record is what a row says of its card that cannot be used until every row has been read.
type record struct {
	line     int
	id, rank string
	parents  []string
	links    []namedLink
	creator  draft.Person

	status               int    // an index into the statuses, like the next two
	createdIn, startedIn *int   // if the file says
	outcome              string // a kind, if the file marks the work apart from its status
	reason               string // why it was dropped
	canceled             bool   // its finish date is that of being dropped

	created, started, finished, updated, archived moment
	stages                                        []moment
	gaps                                          []string
	undated                                       bool
}

// A parsedRow is one row on its way to being a card.
type parsedRow struct {
	card   draft.Card
	record record

	status, kind, createdIn, startedIn string
	account, zone                      string
	level                              *int
	stage                              int

	// Parts of the description.
	links, tasks, notes, sections []string
}

func (c *converter) addRow(r row) error {
	in := parsedRow{record: record{line: r.line}}
	fields := c.Fields[:min(len(c.Fields), len(r.cells))]
	for i := range fields {
		if fields[i].Role == Zone { // it may come after the dates
			in.zone = r.cell(i)
		}
	}
	isCard := c.namesCard(r)
	for i := range fields {
		field := &fields[i]
		if field.Role == Stage {
			in.stage++
		}
		cell := c.cellAt(r, i)
		if field.datesChange {
			c.noteChange(&in.card, cell)
		} else if field.givesReason {
			c.noteReason(&in.record, cell)
		}
		// A copy, or the card would keep the whole row in memory.
		if cell == "" || field.Role == Ignore || field.Role == Custom && !isCard || c.take(&in, field, strings.Clone(cell)) {
			continue
		}
		if field.Role == Stage {
			return draft.Unreadable("On line %d, “%s” under “%s” is not a date. Write it like 2026-03-12, or leave it empty.",
				r.line, draft.Shorten(cell, 40), draft.Shorten(field.Header, 40))
		}
		c.keepAsText(&in, field, cell)
	}
	return c.finish(&in)
}

func (c *converter) cellAt(r row, i int) string {
	switch role := c.Fields[i].Role; {
	case c.isExport():
		return unescape(r.cells[i])
	case role == Title || role == Description && !c.isBlank(r.cell(i)):
		return unescape(r.cell(i))
	}
	return c.clean(r.cell(i))
}

// clean is empty for a cell that holds nothing.
func (l *Layout) clean(cell string) string {
	if l.isBlank(cell) {
		return ""
	} else if l.tool.noise != nil {
		cell = l.tool.noise.ReplaceAllString(cell, "")
	}
	return unescape(cell)
}

// take is false for a cell that is to be kept as text.
func (c *converter) take(in *parsedRow, field *Field, cell string) bool {
	card, record := &in.card, &in.record
	switch field.Role {
	case Title:
		return setOnce(&card.Title, cell)
	case Status:
		return setOnce(&in.status, cell)
	case Kind:
		return setOnce(&in.kind, cell)
	case CreatedIn:
		return setOnce(&in.createdIn, cell)
	case StartedIn:
		return setOnce(&in.startedIn, cell)
	case ID:
		return setOnce(&record.id, cell)
	case Rank:
		return setOnce(&record.rank, cell)
	case Account:
		return setOnce(&in.account, cell)
	case Board, Zone: // they were read beforehand
	case Key:
		if link, isAddress := addressItem("", cell); isAddress {
			in.links = append(in.links, link)
		}
		return setOnce(&card.Key, shortKey(cell))
	case Parent:
		record.parents = append(record.parents, cell)
	case Level:
		level, err := strconv.Atoi(cell)
		if err == nil {
			in.level = &level
		}
		return err == nil
	case BlockedBy, Blocks, Related, DuplicateOf, DuplicatedBy:
		record.links = append(record.links, linksIn(field.Role, cell)...)
	case Description:
		card.Description = draft.Paragraphs(card.Description, c.markdown(cell))
	case Labels:
		for _, name := range c.splitList(cell) {
			card.Labels = append(card.Labels, c.label(name))
		}
	case Assignee:
		for _, name := range c.splitPeople(field, cell) {
			card.Assignees = append(card.Assignees, c.assignee(name, ""))
		}
	case Creator:
		record.creator = c.author(cell)
	case Comment:
		card.Comments = append(card.Comments, c.comments(cell)...)
	case Outcome:
		return c.takeOutcome(in, cell)
	case Priority:
		return c.takePriority(in, cell)
	case Estimate:
		return c.takeEstimate(in, cell)
	case Blocked:
		if yes, isFlag := parseFlag(cell); yes {
			card.Blocked = true
		} else if !isFlag && !isPlaceholder(cell) {
			card.BlockedReason = cell
		}
	case Gaps:
		record.gaps = append(record.gaps, splitList(cell)...)
		return c.Format == "stages"
	case Undated:
		yes, isFlag := parseFlag(cell)
		record.undated = yes
		return c.Format == "stages" && (isFlag || isPlaceholder(cell))
	case Task:
		c.takeTasks(in, field, cell)
	case TaskDone:
		return in.tickLastTask(cell)
	case Link:
		links, ok := linkItems(cell)
		in.links = append(in.links, links...)
		return ok
	case Custom:
		return field.Type != "" && c.takeCustom(in, field, cell)
	default:
		return field.Role.holdsDates() && c.takeDate(in, field, cell)
	}
	return true
}

func setOnce[T comparable](place *T, value T) bool {
	*place = cmp.Or(*place, value)
	return *place == value
}

var total = regexp.MustCompile(`(?i)^((grand |sub)?totals?|sum|summe|gesamt):?$`)

func (c *converter) finish(in *parsedRow) error {
	card, line := &in.card, in.record.line
	if c.Format == "stages" {
		card.Title = cmp.Or(card.Title, card.Key, in.record.id)
	}
	if card.Title+card.Key+card.Description == "" {
		if len(card.Comments) > 0 && len(c.records) > 0 && c.tool.outline != nil {
			return c.addToLastCard(card.Comments, line)
		}
		c.warn(line, "Rows with no title, key or description were left out.")
		return nil
	}
	if in.status == "" && len(in.record.stages) == 0 && total.MatchString(cmp.Or(card.Title, card.Key)) {
		c.warn(line, "Rows of totals were left out.")
		return nil
	}
	if !c.isExport() && c.tool != spreadsheet {
		card.Key = cmp.Or(card.Key, in.record.id)
	}
	c.settleAssignee(in)
	c.placeInOutline(in)
	card.Description = in.description()
	if c.Format != "stages" {
		c.statuses.note(in)
	}
	c.board.Cards, c.records = append(c.board.Cards, *card), append(c.records, in.record)

	c.items += 1 + len(card.Labels) + len(card.Assignees) + len(card.Comments) + len(card.Fields) +
		len(in.record.stages) + len(in.record.gaps) + len(in.record.parents) + len(in.record.links)
	c.textBytes += len(card.Description) // a header is in the file once, but may be in every description
	if err := c.checkLimits(line); err != nil {
		return err
	}
	return c.board.Offload(&c.board.Cards[len(c.board.Cards)-1])
}

func (c *converter) addToLastCard(comments []draft.Comment, line int) error {
	card := &c.board.Cards[len(c.board.Cards)-1]
	if c.items += len(comments); len(card.Comments) >= maxCommentRows {
		return draft.Unreadable("By line %d one card has more than %d comments.", line, maxCommentRows)
	}
	return c.board.WithTexts(card, func() { card.Comments = append(card.Comments, comments...) })
}

// Each row of comments rewrites its card's texts, if they are on disk.
const maxCommentRows = 1000

func (c *converter) checkLimits(line int) error {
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
	return nil
}
