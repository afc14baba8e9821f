package sheet

import (
	"encoding/csv"
	"io"
	"net/http"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A Workbook has several tables, one of which is the board.
type Workbook interface {
	Sheets() []string
	// Rows visits every row, empty ones too, until visit returns an error.
	Rows(sheet string, visit func(cells []string) error) error
}

// Planner's other sheets name buckets and people by id.
const preferredSheet = "consolidated data"

// ReadWorkbook is like Read. It takes the sheet whose header it understands best.
func ReadWorkbook(book Workbook, choices draft.Choices) (*draft.Board, *Layout, error) {
	best, bestScore := "", 0
	var used []string
	for _, name := range book.Sheets() {
		t, score, err := openSheet(book, name, 2*headRows)
		if err != nil {
			return nil, nil, err
		}
		if t.text.file.Discard(); t.text.size > int64(t.text.lines) {
			used = append(used, "“"+draft.Shorten(name, 40)+"”")
		}
		if score > 0 && plain(name) == preferredSheet {
			score += maxFields * maxFields
		}
		if score > bestScore {
			best, bestScore = name, score
		}
	}
	if best == "" {
		return nil, nil, draft.Unreadable("No sheet of the workbook has a table. It needs a header row, and at least two columns, such as Title and Status.")
	}

	t, _, err := openSheet(book, best, -1)
	if err != nil {
		return nil, nil, err
	}
	defer t.text.file.Discard()
	board, layout, err := readTable(t, choices)
	if err == nil && len(used) > 1 {
		board.Warnings.Add("Only the sheet “" + draft.Shorten(best, 40) + "” was read, of " + strings.Join(used, ", ") + ".")
	}
	return board, layout, err
}

// openSheet copies a sheet's first rows, or all if that is negative, to a spool, since the reader passes over them several times.
func openSheet(book Workbook, name string, rows int) (t *table, score int, err error) {
	text, writer := io.Pipe()
	widest, written := 0, make(chan struct{})
	go func() {
		defer close(written)
		table := csv.NewWriter(writer)
		err := book.Rows(name, func(cells []string) error {
			if rows--; rows == -1 {
				return io.EOF
			}
			for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
				cells = cells[:len(cells)-1]
			}
			widest = max(widest, len(cells))
			return table.Write(cells)
		})
		table.Flush()
		writer.CloseWithError(err)
	}()

	spool, err := newSpool(http.MaxBytesReader(nil, text, draft.MaxFileBytes)) // shared strings can make a small file very long
	if err == nil {
		if _, err = io.Copy(io.Discard, spool); err != nil {
			spool.file.Discard()
		}
	}
	text.Close()
	if <-written; err != nil {
		return nil, 0, err
	}

	t = &table{text: spool, delimiter: ',', isWorkbook: true}
	if score, err = t.findHeader(); err == nil && widest > maxFields {
		err = tooWide(t.header.line)
	}
	if err != nil {
		spool.file.Discard()
		return nil, 0, err
	}
	// Cells can lie beyond the last header.
	t.header.cells = slices.Concat(t.header.cells, make([]string, max(widest-len(t.header.cells), 0)))
	return t, score, nil
}
