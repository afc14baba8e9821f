package xlsx

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The library rounds a whole number to 15 digits, as Excel shows it, which would make different ids the same.
var rounded = regexp.MustCompile(`^-?\d(\.\d{1,14})?E\+[1-3]\d$`)

func isRounded(cell string) bool { return strings.Contains(cell, "E+") && rounded.MatchString(cell) }

// storedRows reads a sheet a second time, without formats, and only as far as it is asked to.
type storedRows struct {
	rows *excelize.Rows
	next int
}

func (w Workbook) storedRows(sheet string) (*storedRows, error) {
	rows, err := w.file.Rows(sheet)
	return &storedRows{rows: rows}, err
}

// restoreDigits must be given rows in order.
func (s *storedRows) restoreDigits(row int, cells []string) error {
	if !slices.ContainsFunc(cells, isRounded) {
		return nil
	}
	for ; s.next <= row; s.next++ {
		s.rows.Next()
	}
	stored, err := s.rows.Columns(excelize.Options{RawCellValue: true})
	for i, value := range stored[:min(len(stored), len(cells))] {
		if isRounded(cells[i]) && value != cells[i] && len(value) <= 50 { // a text is stored as it is shown
			if number, ok := new(big.Rat).SetString(value); ok {
				cells[i] = number.FloatString(0)
			}
		}
	}
	return err
}
