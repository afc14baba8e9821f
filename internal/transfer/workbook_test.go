package transfer_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
	"example.com/laneway/internal/transfer/sheet"
)

func TestWorkbookIsReadByValueAndNotAsItIsShown(t *testing.T) {
	_, owner := start(t)
	book := excelize.NewFile()
	testkit.Check(t, book.SetCellValue("Sheet1", "A1", "Read me first"))
	_, err := book.NewSheet("Tasks")
	testkit.Check(t, err)
	testkit.Check(t, book.SetSheetRow("Tasks", "B3", &[]any{"Title", "Status", "Due", "Estimate"}))
	testkit.Check(t, book.SetSheetRow("Tasks", "B4", &[]any{"Weld", "Open", time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC), 1.25}))
	for cell, format := range map[string]string{"D4": "dd/mm/yy", "E4": "0"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		testkit.Check(t, err)
		testkit.Check(t, book.SetCellStyle("Tasks", cell, cell, style))
	}
	file, err := book.WriteToBuffer()
	testkit.Check(t, err)

	report, board := importBoard(owner, "", file.Bytes())
	testkit.Equal(t, "cards", api.Map(owner.Cards(board.Columns[0].ID, ""), func(c api.Card) string {
		return fmt.Sprint(c.Title, " ", *c.DueDate, " ", *c.Estimate)
	}), []string{"Weld 2026-02-01 1.25"})
	checkWarnings(t, report.Warnings, "Only the sheet “Tasks” was read")
	owner.Do("POST /imports", file.Bytes()[:file.Len()/2]).Refused(http.StatusUnprocessableEntity, "unreadable_file")
}

func TestWorkbookThatUnpacksToTooMuchIsRefusedUnread(t *testing.T) {
	_, owner := start(t)
	for name, size := range map[string]uint64{"xl/worksheets/sheet1.xml": 401 << 20, "xl/styles.xml": 33 << 20} {
		var file bytes.Buffer
		packer := zip.NewWriter(&file)
		_, err := packer.Create("xl/workbook.xml")
		testkit.Check(t, err)
		_, err = packer.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, UncompressedSize64: size})
		testkit.Check(t, err)
		testkit.Check(t, packer.Close())
		owner.Do("POST /imports/preview", file.Bytes()).Refused(http.StatusRequestEntityTooLarge, "too_large")
	}
}

func TestFormatThatIsNotReadIsNamed(t *testing.T) {
	_, owner := start(t)
	for file, name := range map[string]string{"\xd0\xcf\x11\xe0\xa1\xb1": ".xls workbook", "%PDF-1.7\n": "a PDF", "BEGIN:VCALENDAR\r\n": "a calendar"} {
		reply := owner.Do("POST /imports/preview", []byte(file))
		reply.Refused(http.StatusUnprocessableEntity, "unreadable_file")
		checkWarnings(t, []string{string(reply.Body)}, name)
	}
}

func TestAPIListsEveryFormatAndRole(t *testing.T) {
	enum := func(of reflect.Type, name string) []string {
		field, _ := of.FieldByName(name)
		return strings.Split(field.Tag.Get("enum"), ",")
	}
	testkit.Equal(t, "roles", enum(reflect.TypeFor[transfer.ImportField](), "Role"), api.Map(sheet.Roles, func(r sheet.Role) string { return string(r) }))
	checkWarnings(t, enum(reflect.TypeFor[transfer.ImportSummary](), "Format"), sheet.Formats()...)
}
