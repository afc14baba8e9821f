// Package xlsx reads the cells of an Excel workbook as text that means the same in every locale.
package xlsx

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/laneway/internal/transfer/draft"
)

const (
	// MaxUnpackedBytes bounds a whole workbook.
	MaxUnpackedBytes = 400 << 20
	// MaxHeldBytes bounds what is not cells, such as styles and pictures, since that is held in memory.
	MaxHeldBytes = 32 << 20
	// Larger sheets and tables of strings are read from the disk.
	maxSheetInMemory = 4 << 20
	maxSheets        = 30
)

// Streams reports whether an entry of the zip is read a row at a time.
func Streams(entry string, size int64) bool {
	return size > maxSheetInMemory && (strings.HasPrefix(entry, "xl/worksheets/sheet") || entry == "xl/sharedStrings.xml")
}

var errDamaged = draft.Unreadable("The workbook is damaged. Open it in a spreadsheet program, and save it again as .xlsx or CSV.")

type Workbook struct{ file *excelize.File }

// Open takes a file whose sizes have been checked.
func Open(source io.Reader) (book Workbook, err error) {
	defer explainPanic(&err)
	book.file, err = excelize.OpenReader(source, excelize.Options{UnzipSizeLimit: MaxUnpackedBytes, UnzipXMLSizeLimit: maxSheetInMemory})
	if err != nil {
		return book, errDamaged
	}
	return book, book.plainFormats()
}

func (w Workbook) Close() { _ = w.file.Close() } // it only removes temporary files

// explainPanic is needed since the library indexes by numbers that it finds in the file.
func explainPanic(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

const (
	textFormat = 49
	dateFormat = "yyyy-mm-dd hh:mm:ss"
	clockOnly  = 21 // h:mm:ss
)

var (
	literal = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)
	isoTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d) 00:00:00$`)
)

// plainFormats shows every date year first and every number in full, since a cell's own format can be ambiguous, or round it.
func (w Workbook) plainFormats() error {
	dated, err := w.file.NewStyle(&excelize.Style{CustomNumFmt: new(dateFormat)})
	if err != nil {
		return errDamaged
	}
	styles, codes := w.file.Styles.CellXfs.Xf, map[int]string{}
	for _, format := range w.file.Styles.NumFmts.NumFmt {
		codes[format.NumFmtID] = strings.ToLower(literal.ReplaceAllString(format.FormatCode, ""))
	}
	date := *styles[dated].NumFmtID
	for i, style := range styles {
		id := 0
		if style.NumFmtID != nil {
			id = *style.NumFmtID
		}
		switch code, isCustom := codes[id]; {
		case strings.ContainsAny(code, "yd") || !isCustom && (id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 36 || id >= 50 && id <= 58):
			id = date
		case strings.Contains(code, "h:m") || !isCustom && id >= 18 && id <= 21:
			id = clockOnly
		case id != 9 && id != 10: // percentages keep their sign
			id = textFormat
		}
		styles[i].NumFmtID = &id
	}
	return nil
}

// Sheets leaves out hidden ones.
func (w Workbook) Sheets() []string {
	names := w.file.GetSheetList()
	return slices.DeleteFunc(names[:min(len(names), maxSheets)], func(name string) bool {
		visible, err := w.file.GetSheetVisible(name)
		return err != nil || !visible
	})
}

func (w Workbook) Rows(sheet string, visit func(cells []string) error) (err error) {
	defer explainPanic(&err)
	rows, err := w.file.Rows(sheet)
	if err != nil {
		return errDamaged
	}
	defer rows.Close()
	for count := 0; rows.Next(); count++ {
		cells, err := rows.Columns()
		if err != nil || count > excelize.TotalRows {
			return errDamaged
		}
		for i, cell := range cells {
			if len(cell) == len(dateFormat) {
				cells[i] = isoTime.ReplaceAllString(cell, "$1")
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return errDamaged
	}
	return nil
}
