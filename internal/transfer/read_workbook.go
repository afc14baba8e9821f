package transfer

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/sheet"
	"example.com/laneway/internal/transfer/xlsx"
)

var errWorkbookTooLarge = api.NewProblem(http.StatusRequestEntityTooLarge, "too_large",
	"The workbook is too large. It may be 50 MB, and 400 MB unpacked, of which 32 MB may be pictures, styles and small sheets. Save the sheet as CSV.")

func workbook(source *io.SectionReader, entries []*zip.File) parser {
	return func(choices draft.Choices) (parsed, error) {
		book, err := xlsx.Open(source, entries)
		if errors.Is(err, xlsx.ErrTooLarge) {
			return parsed{}, errWorkbookTooLarge
		} else if err != nil {
			return parsed{}, err
		}
		defer book.Close()
		choices.Zone = cmp.Or(choices.Zone, time.UTC)
		return fromTable(sheet.ReadWorkbook(book, choices))
	}
}

// unreadFormats has, by how they start, the files that people try and that no parser reads.
var unreadFormats = map[string]string{
	"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as .xlsx with no password, or as CSV",
	"%PDF-":            "a PDF. Export the board as CSV, .xlsx or JSON",
	"\x1f\x8b":         "compressed with gzip. Unpack it, and import what it holds",
	"7z\xbc\xaf":       "a 7z archive. Unpack it, and import what it holds",
	"Rar!\x1a":         "a RAR archive. Unpack it, and import what it holds",
	"SQLite format 3":  "an SQLite database. Export the board from its tool as CSV or JSON",
	"\x89PNG":          "a picture. Export the board as CSV, .xlsx or JSON",
	"\xff\xd8\xff":     "a picture. Export the board as CSV, .xlsx or JSON",
	"BEGIN:VCALENDAR":  "a calendar. Export the board as CSV, .xlsx or JSON",
}

func refuseUnread(file *bufio.Reader) error {
	start, _ := file.Peek(16) // the reader gives any error again
	for signature, what := range unreadFormats {
		if bytes.HasPrefix(start, []byte(signature)) {
			return draft.Unreadable("The file is %s.", what)
		}
	}
	return nil
}
