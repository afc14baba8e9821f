package sheet

import (
	"errors"
	"io"
	"slices"
)

const (
	maxRowBytes = 4 << 20
	// Far more than maxFields, since spreadsheets pad their rows with empty cells.
	maxRowCells = 100_000
	readAhead   = 32 << 10
)

var (
	errRowTooLarge = errors.New("a row is too large")
	errRowTooWide  = errors.New("a row has too many cells")
)

// A window holds the text from the start of the current row. It keeps the CSV reader
// from taking in more than one row may hold.
type window struct {
	source    io.Reader
	delimiter byte
	err       error // that ended the source

	text  []byte
	next  int // the first byte that the CSV reader has not had; negative if blank lines were dropped before it did
	cells cellCount
}

// fill reports whether there was more text.
func (w *window) fill() bool {
	held := len(w.text)
	for len(w.text) == held && w.err == nil {
		var n int
		if held == cap(w.text) {
			w.text = slices.Grow(w.text, readAhead)
		}
		n, w.err = w.source.Read(w.text[held:cap(w.text)])
		w.text = w.text[:held+n]
	}
	return len(w.text) > held
}

func (w *window) atBlankLine() bool { return (len(w.text) > 0 || w.fill()) && w.text[0] == '\n' }

func (w *window) drop(n int) { w.text, w.next, w.cells = w.text[n:], w.next-n, cellCount{} }

// Read is called only while the row is unfinished, so all that it has given belongs to the row.
func (w *window) Read(buffer []byte) (int, error) {
	switch {
	case w.next > maxRowCells && w.cells.in(w.text[:w.next], w.delimiter) > maxRowCells:
		return 0, errRowTooWide
	case w.next == len(w.text) && !w.fill():
		return 0, w.err
	case w.next >= maxRowBytes:
		return 0, errRowTooLarge
	}
	n := copy(buffer, w.text[w.next:min(maxRowBytes, len(w.text))])
	w.next += n
	return n, nil
}

// A cellCount follows a growing row, since the CSV reader would spend some fifty bytes on each cell before saying how many there are.
type cellCount struct {
	seen, cells   int
	quoted, plain bool
}

func (c *cellCount) in(row []byte, delimiter byte) int {
	for ; c.seen < len(row); c.seen++ {
		switch b := row[c.seen]; {
		case b == '"' && !c.plain:
			c.quoted = !c.quoted
		case c.quoted:
		case b == delimiter:
			c.cells, c.plain = c.cells+1, false
		case b != ' ':
			c.plain = true
		}
	}
	return c.cells
}
