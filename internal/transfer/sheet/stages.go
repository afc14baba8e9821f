package sheet

import (
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// guessStages looks for ActionableAgile's layout: an id, perhaps a link and a title, and then a run of dates.
func (l *Layout) guessStages() {
	first := 0
	for first < len(l.Fields) && slices.Contains([]Role{Key, ID, Link, Title}, l.Fields[first].Role) &&
		(first == 0 || 2*l.Fields[first].dates <= l.Fields[first].values) {
		first++
	}
	if first == 0 {
		return
	}
	stages := l.exportedStages()
	if stages == 0 {
		if stages = l.runOfStages(l.Fields[first:]); !l.isWorkflow(l.Fields[first : first+stages]) {
			return
		}
	} else {
		first = 2
	}
	for i := first; i < len(l.Fields); i++ {
		if role := l.Fields[i].Role; i < first+stages {
			l.Fields[i].Role = Stage
		} else if slices.Contains([]Role{Status, Kind, Created, Started, Finished, Updated}, role) {
			l.Fields[i].Role = Text
		}
	}
}

// StagesHeader heads a board's export of stage dates.
func StagesHeader(stages []string) []string {
	return slices.Concat([]string{"ID", "Name"}, stages, []string{"Labels", "Assignees"})
}

// UnknownsHeader is the headers that come after StagesHeader.
var UnknownsHeader = []string{"History missing before", "Finish date unknown"}

// exportedStages counts the stages of our own export, where a column may have any name. It is 0 for another file.
func (l *Layout) exportedStages() int {
	fields := l.Fields
	for len(fields) > 0 && slices.Contains(UnknownsHeader, fields[len(fields)-1].Header) {
		fields = fields[:len(fields)-1]
	}
	if len(fields) < 5 {
		return 0
	}
	stages := fields[2 : len(fields)-2]
	around := slices.Concat(fields[:2], fields[len(fields)-2:])
	if !slices.EqualFunc(around, StagesHeader(nil), func(f Field, header string) bool { return f.Header == header }) ||
		stages[0].dates == 0 || slices.ContainsFunc(stages, func(f Field) bool { return f.dates < f.values }) {
		return 0
	}
	return len(stages)
}

// runOfStages counts the fields that come before the first attribute.
func (l *Layout) runOfStages(fields []Field) int {
	couldFinish := func(f Field) bool { return f.namesFinish() && (f.dates > 0 || f.values == 0) }
	finish := slices.IndexFunc(fields, func(f Field) bool { return couldFinish(f) && plain(f.Header) == "done" })
	if finish < 0 {
		finish = slices.IndexFunc(fields, couldFinish)
	}
	hasStatus, spelt, done := l.has(Status), false, false
	for i, field := range fields {
		// Bare numbers beside dates that are spelt out are amounts.
		dated := 2*field.dates > field.values || 2*(field.dates+field.serials) > field.values && (!spelt || field.dates > 0)
		var isStage bool
		switch {
		case done:
			isStage = !field.namesAttribute() && (dated && field.Role == Text && field.alone == 0 || field.namesFinish() && (dated || field.values == 0))
		case i > 0 && i <= finish: // a stage that is unused, or has a mistyped date, must not cut the workflow short
			isStage = field.Role != Due && field.Role != Status && (field.values == 0 || field.dates > 0 || dated || !hasStatus && fields[finish].dates > 0)
		default:
			isStage = dated && field.Role != Due || field.values == 0 && (i == finish || field.Role == Text && !strings.HasPrefix(field.Header, "Column "))
		}
		if !isStage {
			return i
		}
		spelt, done = spelt || field.dates > 0, done || i >= finish && draft.KindInName(field.Header) == "done"
	}
	return len(fields)
}

func (l *Layout) isWorkflow(stages []Field) bool {
	var columns int // whose headers could be those of a board's
	var dated, done, known bool
	for _, stage := range stages {
		kind := draft.KindInName(stage.Header)
		if stage.Role == Text && !stage.namesAttribute() && (kind != "" || stage.values > 0) {
			columns, known = columns+1, known || kind != ""
		}
		dated, done = dated || stage.dates > 0, done || kind == "done"
	}
	if l.has(Status) && (columns < 2 || !done && !known) {
		return false
	}
	// A title with a start and an end date is a plan, and not yet history.
	return len(stages) >= 2 && (done || dated && l.Fields[0].Role != Title)
}

var attributeWords = regexp.MustCompile(`\b(date|updated|modified|changed|due|deadline|target|start|end|version|milestone|sprint)\b`)

// namesAttribute is true of a header such as "Release date" or "Last updated".
func (f Field) namesAttribute() bool { return attributeWords.MatchString(plain(f.Header)) }

func (f Field) namesFinish() bool { return draft.KindInName(f.Header) == "done" && !f.namesAttribute() }

// warnOfFinish warns where taking the last stage for the finish may be a mistake.
func (c *converter) warnOfFinish(stages []Field) {
	last := stages[len(stages)-1]
	if len(c.choices.Kinds) > 0 || len(stages) < 2 {
		return
	}
	if slices.ContainsFunc(stages[:len(stages)-1], Field.namesFinish) && plain(last.Header) != "done" || last.values == 0 && !last.namesFinish() {
		c.board.Warnings.Add("Only cards with a date under the last stage, “" + draft.Shorten(last.Header, 40) + "”, count as finished. " +
			"If that is wrong, change the columns' kinds.")
	}
}
