package markdown

import (
	"errors"
	"fmt"
)

const (
	// MaxBytes is the length of the longest text.
	MaxBytes = 1_000_000
	// MaxDepth is how deep quotes and lists may nest, and how deep brackets and emphasis may.
	MaxDepth = 100

	maxUnclosed = 1_000   // brackets and emphasis marks left open in one paragraph
	maxBlocks   = 100_000 // those inside quotes too
	maxCells    = 250_000 // in all tables, counting those that short rows leave out
	// A parser visits every open quote, list and item on every line. For indented lines the text's length bounds that
	// work. For blank ones it does not, so the visits have a limit of their own.
	visitsPerByte = 2
	spareVisits   = 100_000
)

// Every refusal is or wraps one of these, and its message can be shown to the writer.
var (
	ErrTooLong    = errors.New("the text is longer than 1,000,000 bytes")
	ErrTooComplex = errors.New("the text is too complex")
)

var (
	errDeepBlocks = fmt.Errorf("%w: quotes and lists nest more than %d deep", ErrTooComplex, MaxDepth)
	errDeepMarks  = fmt.Errorf("%w: brackets or emphasis nest more than %d deep; a code block can hold them", ErrTooComplex, MaxDepth)
	errUnclosed   = fmt.Errorf("%w: a paragraph leaves more than %d brackets or emphasis marks open; a code block can hold them", ErrTooComplex, maxUnclosed)
	errBlocks     = fmt.Errorf("%w: it has more than %d paragraphs, list items and other blocks", ErrTooComplex, maxBlocks)
	errCells      = fmt.Errorf("%w: its tables have more than %d cells", ErrTooComplex, maxCells)
	errVisits     = fmt.Errorf("%w: too many blank lines lie in deeply nested lists", ErrTooComplex)
)

// Check refuses text that is too long, or whose shape would stall a Markdown parser.
func Check(text string) error {
	_, err := parseChecked(text)
	return err
}

func parseChecked(text string) (*tree, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLong
	}
	return parse(text)
}
