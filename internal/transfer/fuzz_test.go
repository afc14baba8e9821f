package transfer

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/notion"
)

var fuzzChoices = draft.Choices{Zone: time.UTC, Now: time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)}

// checkRead wants a board that can be stored, with files of the sizes that it gives, or an error that is fit to show.
func checkRead(t *testing.T, board *draft.Board, err error) {
	t.Helper()
	if err == nil {
		err = board.Fit(fuzzChoices.Now)
	}
	if _, explained := errors.AsType[draft.UnreadableError](err); explained {
		return
	} else if err == nil {
		err = board.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range board.Attachments {
		content, err := file.Content.Open()
		if err != nil {
			t.Fatal(err)
		}
		if size, err := io.Copy(io.Discard, content); err != nil || size != file.Size {
			t.Fatalf("read %d of %d bytes, and %v", size, file.Size, err)
		}
	}
}

func fuzzTool(f *testing.F, format string) {
	seed, err := os.ReadFile("testdata/" + format + ".json")
	if err != nil {
		f.Fatal(err)
	}
	tool := toolOf(seed)
	if tool == nil || tool.format != format {
		f.Fatal("the seed is not recognized")
	}
	f.Add(string(seed))
	f.Fuzz(func(t *testing.T, text string) {
		board, err := tool.read(strings.NewReader(strings.ToValidUTF8(text, "")), nil, fuzzChoices)
		checkRead(t, board, err)
	})
}

func FuzzWekan(f *testing.F)   { fuzzTool(f, "wekan") }
func FuzzDeck(f *testing.F)    { fuzzTool(f, "deck") }
func FuzzVikunja(f *testing.F) { fuzzTool(f, "vikunja") }
func FuzzPlanka(f *testing.F)  { fuzzTool(f, "planka") }

func FuzzNotion(f *testing.F) {
	f.Add("Name,Status\nMow,Done\nMow,Next\n", "# Mow\n\nStatus: Next\n\n![](a.txt) [b](../b.md)")
	f.Fuzz(func(t *testing.T, table, page string) {
		var packed bytes.Buffer
		writer := zip.NewWriter(&packed)
		for _, entry := range [][2]string{{"T " + strings.Repeat("0", 32) + ".csv", strings.ToValidUTF8(table, "")}, {"T/1.md", page}, {"T/a.txt", "a"}} {
			content, _ := writer.CreateHeader(&zip.FileHeader{Name: entry[0]}) // a buffer takes any write
			_, _ = io.WriteString(content, entry[1])
		}
		_ = writer.Close()
		entries, err := list(io.NewSectionReader(bytes.NewReader(packed.Bytes()), 0, int64(packed.Len())))
		if err != nil {
			t.Fatal(err)
		}
		board, _, err := notion.Read(entries, fuzzChoices)
		checkRead(t, board, err)
	})
}
