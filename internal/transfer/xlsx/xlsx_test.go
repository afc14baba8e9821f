package xlsx_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/xlsx"
)

// The fuzzer changes a sheet's XML, since changes to the packed bytes would only fail its checksum.
func FuzzRows(f *testing.F) {
	empty, err := excelize.NewFile().WriteToBuffer()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(`<row r="1"><c r="A1" t="inlineStr"><is><t>Title</t></is></c><c r="C1" s="1"><v>46072.5</v></c></row>`)
	f.Add(`<row r="3"><c r="A3"><v>1.209630000000452E+15</v></c></row>`)
	f.Add(`<row r="2"><c r="B2" t="s" s="-7"><v>-1</v></c></row>`)

	f.Fuzz(func(t *testing.T, rows string) {
		file := withSheet(t, empty.Bytes(), "<worksheet><sheetData>"+rows+"</sheetData></worksheet>")
		book, err := xlsx.Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), entriesOf(t, file))
		if err == nil {
			defer book.Close()
			err = book.Rows("Sheet1", func([]string) error { return nil })
		}
		if _, explained := errors.AsType[draft.UnreadableError](err); err != nil && !explained {
			t.Fatal(err)
		}
	})
}

func TestPercentagesAreNotRounded(t *testing.T) {
	made := excelize.NewFile()
	whole, _ := made.NewStyle(&excelize.Style{NumFmt: 9})
	if err := errors.Join(made.SetSheetRow("Sheet1", "A1", &[]any{0.125, 1, 0, "2.50%"}), made.SetCellStyle("Sheet1", "A1", "C1", whole)); err != nil {
		t.Fatal(err)
	}
	file, err := made.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	checkCells(t, file.Bytes(), "12.5% 100% 0% 2.50%")
}

func TestLongNumbersKeepTheirDigits(t *testing.T) {
	empty, err := excelize.NewFile().WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	checkCells(t, withSheet(t, empty.Bytes(), `<worksheet><sheetData>
		<row r="1"><c r="A1"><v>0.30000000000000004</v></c></row>
		<row r="3"><c r="B3"><v>1209630000000451</v></c><c r="C3" t="inlineStr"><is><t>1.5E+20</t></is></c></row>
		<row r="4"><c r="A4"><v>1.209630000000452E+15</v></c><c r="B4"><v>1209630000000452007</v></c></row>
		</sheetData></worksheet>`), "0.3", "", " 1209630000000451 1.5E+20", "1209630000000452 1209630000000452007")
}

func checkCells(t *testing.T, file []byte, want ...string) {
	t.Helper()
	book, err := xlsx.Open(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), entriesOf(t, file))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	var got []string
	err = book.Rows("Sheet1", func(cells []string) error {
		got = append(got, strings.Join(cells, " "))
		return nil
	})
	if !slices.Equal(got, want) || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func entriesOf(t *testing.T, file []byte) []*zip.File {
	t.Helper()
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return archive.File
}

func withSheet(t *testing.T, book []byte, sheet string) []byte {
	t.Helper()
	const name = "xl/worksheets/sheet1.xml"
	var file bytes.Buffer
	packer := zip.NewWriter(&file)
	to, err := packer.Create(name)
	if err == nil {
		_, err = io.WriteString(to, sheet)
	}
	for _, entry := range entriesOf(t, book) {
		if err == nil && entry.Name != name {
			err = packer.Copy(entry)
		}
	}
	if err := errors.Join(err, packer.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
