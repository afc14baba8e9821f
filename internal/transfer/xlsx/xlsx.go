// Package xlsx reads the cells of an Excel workbook as text that means the same in every locale.
package xlsx

import (
	"archive/zip"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/laneway/internal/transfer/draft"
)

const (
	maxBytes         = 50 << 20
	maxUnpackedBytes = 400 << 20
	// What is not cells, such as styles and pictures, is held in memory.
	maxHeldBytes = 32 << 20
	// Larger sheets and tables of strings are read from the disk.
	maxSheetInMemory = 4 << 20
	maxSheets        = 30
)

// ErrTooLarge means that the workbook is past a limit, packed or unpacked.
var ErrTooLarge = errors.New("the workbook is too large")

// Is takes the entries of a zip archive.
func Is(entries []*zip.File) bool {
	return slices.ContainsFunc(entries, func(entry *zip.File) bool { return entry.Name == "xl/workbook.xml" })
}

func fits(entries []*zip.File) bool {
	var held, all uint64
	for _, entry := range entries {
		size := min(entry.UncompressedSize64, maxUnpackedBytes+1)
		if all += size; size <= maxSheetInMemory || !strings.HasPrefix(entry.Name, "xl/worksheets/sheet") && entry.Name != "xl/sharedStrings.xml" {
			held += size
		}
	}
	return held <= maxHeldBytes && all <= maxUnpackedBytes
}

var errDamaged = draft.Unreadable("The workbook is damaged. Open it in a spreadsheet program, and save it again as .xlsx or CSV.")

type Workbook struct{ file *excelize.File }

// Open unpacks nothing until it has checked the sizes that the entries declare. Reading one fails if it has more.
func Open(source *io.SectionReader, entries []*zip.File) (book Workbook, err error) {
	if source.Size() > maxBytes || !fits(entries) {
		return book, ErrTooLarge
	}
	defer func() {
		if err != nil && book.file != nil {
			book.Close()
		}
	}()
	defer explainPanic(&err)
	book.file, err = excelize.OpenReader(io.NewSectionReader(source, 0, source.Size()),
		excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxSheetInMemory})
	if err != nil {
		return book, errDamaged
	}
	return book, book.plainFormats()
}

// Close removes temporary files.
func (w Workbook) Close() { _ = w.file.Close() }

// explainPanic is needed since the library indexes by numbers that it finds in the file.
func explainPanic(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

const (
	noFormat      = -1
	dateFormat    = "yyyy-mm-dd hh:mm:ss"
	percentFormat = "0.00000000%"
	clockOnly     = 21 // h:mm:ss
)

var (
	literal    = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]|\\.`)
	isoTime    = regexp.MustCompile(`^(\d{4}-\d\d-\d\d) 00:00:00$`)
	percentage = regexp.MustCompile(`^-?\d+\.\d{8}%$`)
)

// plainFormats shows every date year first and every number in full, since a cell's own format can be ambiguous, or round it.
func (w Workbook) plainFormats() error {
	dated, err := w.file.NewStyle(&excelize.Style{CustomNumFmt: new(dateFormat)})
	if err != nil {
		return errDamaged
	}
	percent, err := w.file.NewStyle(&excelize.Style{CustomNumFmt: new(percentFormat)})
	if err != nil {
		return errDamaged
	}
	styles, codes := w.file.Styles.CellXfs.Xf, map[int]string{}
	for _, format := range w.file.Styles.NumFmts.NumFmt {
		codes[format.NumFmtID] = strings.ToLower(literal.ReplaceAllString(format.FormatCode, ""))
	}
	date, share := *styles[dated].NumFmtID, *styles[percent].NumFmtID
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
		case id == 9 || id == 10 || strings.Contains(code, "%"):
			id = share
		default:
			id = noFormat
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
	stored, err := w.storedRows(sheet)
	if err != nil {
		return errDamaged
	}
	defer stored.rows.Close()
	for count := 0; rows.Next(); count++ {
		cells, err := rows.Columns()
		if err != nil || count > excelize.TotalRows {
			return errDamaged
		}
		for i, cell := range cells {
			if len(cell) == len(dateFormat) {
				cells[i] = isoTime.ReplaceAllString(cell, "$1")
			}
			if strings.HasSuffix(cell, "%") && percentage.MatchString(cell) {
				cells[i] = strings.TrimSuffix(strings.TrimRight(cell[:len(cell)-1], "0"), ".") + "%"
			}
		}
		if stored.restoreDigits(count, cells) != nil {
			return errDamaged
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
