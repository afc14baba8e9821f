package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

const (
	maxFields = 5000
	// The header is looked for in this many rows.
	headRows = 50
)

// A table is the whole text of a file. It is parsed again for each pass, since its cells
// would take many times the memory.
type table struct {
	text      *spool
	delimiter byte
	header    row
	tool      *profile
	// In a workbook, a row has one number however many lines its cells have.
	isWorkbook bool
}

type row struct {
	cells []string
	line  int // on which it starts
}

func (r row) cell(i int) string {
	if i < 0 || i >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[i])
}

func (r row) filled() (count int) {
	for i := range r.cells {
		if r.cell(i) != "" {
			count++
		}
	}
	return count
}

// isEmpty is also true of the fences around a table that was copied from a chat or a page.
func (r row) isEmpty() bool {
	return r.filled() == 0 || len(r.cells) == 1 && strings.HasPrefix(r.cell(0), "```")
}

// openTable tries each delimiter, and keeps the one that gives the likeliest header.
func openTable(text *spool) (*table, error) {
	var best *table
	var bestScore int
	var failure error
	for _, delimiter := range []byte(",;\t|") {
		t := &table{text: text, delimiter: delimiter}
		score, err := t.findHeader()
		if score > bestScore {
			best, bestScore = t, score
		} else if failure == nil {
			failure = err
		}
	}
	switch {
	case text.err != nil && !errors.Is(text.err, io.EOF):
		return nil, text.err
	case best == nil && failure != nil:
		return nil, failure
	case best == nil:
		return nil, draft.Unreadable("The file is neither a board in JSON nor a table. A spreadsheet needs a header row, " +
			"and at least two columns, such as Title and Status, separated by commas, semicolons or tabs.")
	case len(best.header.cells) > maxFields:
		return nil, tooWide(best.header.line)
	}
	return best, nil
}

var errEnough = errors.New("no more rows are wanted")

// findHeader passes over a title and notes above the table. The header is the first row that is a tool's, or names
// a title and a status. Failing that it is about as wide as the table, best with ID in front.
func (t *table) findHeader() (score int, err error) {
	var head []row
	widest, size := 0, 0
	err = t.scan(func(r row) error {
		head, widest = append(head, row{slices.Clone(r.cells), r.line}), max(widest, r.filled())
		for _, cell := range r.cells {
			size += len(cell) + 16 // with the string's header
		}
		if len(head) == headRows || size > maxRowBytes {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	found := slices.IndexFunc(head, func(r row) bool {
		return r.filled() > 1 && recognize(r.cells) != spreadsheet || r.names(Title) && r.names(Status)
	})
	couldHead := func(r row) bool { return r.filled() >= max(2, widest/2+1) && !slices.ContainsFunc(r.cells, isDate) }
	if found < 0 {
		found = slices.IndexFunc(head, func(r row) bool { return couldHead(r) && plain(r.cell(0)) == "id" })
	}
	if found < 0 {
		found = slices.IndexFunc(head, couldHead)
	}
	if found < 0 {
		return 0, err
	}
	t.header, t.tool = head[found], recognize(head[found].cells)
	for i := range min(len(t.header.cells), maxFields) {
		if t.tool.roleOf(t.header.cell(i)).role != Text {
			score += maxFields
		}
	}
	return score + t.header.filled(), nil
}

func (r row) names(wanted Role) bool {
	return slices.ContainsFunc(r.cells[:min(len(r.cells), maxFields)], func(cell string) bool {
		return spreadsheet.roleOf(cell).role == wanted
	})
}

// headers names the cells that eachRow gives.
func (t *table) headers() []string {
	if t.tool.outline != nil {
		return t.tool.outline.header(t.header.cells)
	}
	return t.header.cells
}

// eachRow visits the rows below the header. Their cells are valid only during the visit.
func (t *table) eachRow(visit func(row) error) error {
	if t.tool.outline != nil {
		return t.tool.outline.rows(t, visit)
	}
	return t.eachPlainRow(visit)
}

// isHeader allows for empty cells at the end.
func (t *table) isHeader(r row) bool {
	for i := range max(len(r.cells), len(t.header.cells)) {
		if r.cell(i) != t.header.cell(i) {
			return false
		}
	}
	return true
}

func (t *table) eachPlainRow(visit func(row) error) error {
	width := len(t.header.cells)
	return t.scan(func(r row) error {
		switch {
		case r.line <= t.header.line || t.isHeader(r): // exports joined end to end repeat it
			return nil
		case len(r.cells) > width && (row{cells: r.cells[width:]}).filled() > 0:
			return draft.Unreadable("Line %d has %d cells, but the header on line %d has %d. Put quotes around any cell that holds a %q.",
				r.line, len(r.cells), t.header.line, width, t.delimiter)
		}
		return visit(r)
	})
}

// scan visits every row that is not empty.
func (t *table) scan(visit func(row) error) error {
	window := &window{source: t.text.fromStart(), delimiter: t.delimiter}
	var reader *csv.Reader
	var dropped int // bytes of the reader's input that the window has dropped
	restart := func() { window.next, dropped, reader = 0, 0, t.newReader(window) }
	for line := 1; ; {
		for ; window.atBlankLine(); line, dropped = line+1, dropped+1 {
			window.drop(1)
		}
		if reader == nil || window.next < 0 {
			restart()
		}
		cells, err := reader.Read()
		if errors.Is(err, csv.ErrBareQuote) { // as in 5" disk. Only this row is read leniently, since that hides unclosed quotes.
			restart()
			reader.LazyQuotes = true
			cells, err = reader.Read()
			reader.LazyQuotes = false
			if err == nil && runsOn(cells, window.text[:reader.InputOffset()]) {
				err = csv.ErrQuote
			}
		}
		length := int(reader.InputOffset()) - dropped
		if errors.Is(err, csv.ErrQuote) && t.delimiter == '\t' && t.tool != nil && t.tool.unquoted {
			text, _, ends := bytes.Cut(window.text, []byte{'\n'})
			if cells = strings.SplitN(string(text), "\t", len(t.header.cells)+1); len(cells) == len(t.header.cells) && (ends || errors.Is(window.err, io.EOF)) {
				length, reader, err = min(len(text)+1, len(window.text)), nil, nil
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explainRow(err, line)
		}
		if r := (row{cells, line}); !r.isEmpty() {
			if err := visit(r); err != nil {
				return err
			}
		}
		if dropped += length; t.isWorkbook {
			line++
		} else {
			line += bytes.Count(window.text[:length], []byte{'\n'})
		}
		window.drop(length)
	}
}

// runsOn is true if a cell spans lines without being properly quoted, and so may have swallowed other rows.
func runsOn(cells []string, source []byte) bool {
	for _, cell := range cells {
		if !strings.Contains(cell, "\n") {
			continue
		}
		var quoted bool
		if _, source, quoted = bytes.Cut(source, []byte(`"`+strings.ReplaceAll(cell, `"`, `""`)+`"`)); !quoted {
			return true
		}
	}
	return false
}

func (t *table) newReader(source io.Reader) *csv.Reader {
	reader := csv.NewReader(source)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord, reader.TrimLeadingSpace = rune(t.delimiter), -1, true, t.delimiter != '\t'
	return reader
}

func explainRow(err error, line int) error {
	switch {
	case errors.Is(err, errRowTooLarge):
		return draft.Unreadable("The row on line %d is larger than 4 MB. It may have a quote (\") that is never closed.", line)
	case errors.Is(err, errRowTooWide):
		return tooWide(line)
	case errors.Is(err, csv.ErrQuote):
		return draft.Unreadable("In the row on line %d, a cell starts with a quote (\") but does not end with one. "+
			"Close it, and double any quote inside it. If the file was cut short, export it again.", line)
	}
	return err
}

func tooWide(line int) error {
	return draft.Unreadable("Line %d has more than %d cells. Remove the columns that you do not need.", line, maxFields)
}
