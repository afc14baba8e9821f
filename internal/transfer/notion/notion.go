// Package notion reads Notion's zip, which has a CSV file for each database, and a Markdown file for each of its rows.
package notion

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/transfer/archive"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/sheet"
)

// A database is held in memory, without its pages.
const (
	maxTableBytes = 32 << 20
	maxCells      = 4_000_000
)

// A database's name ends with its id. The file of all its rows stands beside that of its current view.
var databaseName = regexp.MustCompile(`^(?:.*/)?([^/]*?) ?[0-9a-f]{32}(_all)?\.csv$`)

// Is takes the entries of a zip archive.
func Is(entries []*zip.File) bool { return len(databases(entries)) > 0 }

func databases(entries []*zip.File) []*zip.File {
	byName := map[string]*zip.File{}
	for _, entry := range entries {
		name, all := strings.CutSuffix(strings.TrimSuffix(entry.Name, ".csv"), "_all")
		if strings.HasSuffix(entry.Name, ".csv") && !archive.IsJunk(entry) && databaseName.MatchString(entry.Name) && (all || byName[name] == nil) {
			byName[name] = entry
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
}

// Read gives the table reader one database, with each row's page as one more cell.
func Read(entries []*zip.File, choices draft.Choices) (*draft.Board, *sheet.Layout, error) {
	tables := databases(entries)
	tables = tables[:min(len(tables), draft.MaxCandidates)]
	candidates := make([]draft.Candidate, len(tables))
	for i, table := range tables {
		candidates[i] = draft.Candidate{Name: databaseName.FindStringSubmatch(table.Name)[1], Size: int64(table.UncompressedSize64)}
	}
	chosen, offer, err := choices.Choose(candidates)
	if err != nil {
		return nil, nil, err
	}
	board, layout, err := readDatabase(tables[chosen], entries, choices)
	if err != nil {
		board = &draft.Board{} // so that another can be chosen
	}
	board.Name = cmp.Or(board.Name, candidates[chosen].Name)
	board.NoteOffer(offer)
	return board, layout, err
}

func readDatabase(table *zip.File, entries []*zip.File, choices draft.Choices) (*draft.Board, *sheet.Layout, error) {
	rows, err := readRows(table)
	if err != nil {
		return nil, nil, err
	}
	pages, err := indexPages(entries, path.Dir(table.Name), rows)
	if err != nil {
		return nil, nil, err
	}
	if !slices.Contains(slices.Collect(maps.Values(choices.Fields)), string(sheet.Title)) {
		fields := map[string]string{strings.TrimSpace(rows[0][pages.titleColumn]): string(sheet.Title)}
		maps.Copy(fields, choices.Fields)
		choices.Fields = fields
	}

	text, writer := io.Pipe()
	written := make(chan struct{})
	go func() {
		defer close(written)
		writer.CloseWithError(pages.writeTable(rows, writer))
	}()
	board, layout, err := sheet.Read(text, choices)
	text.Close()
	if <-written; err == nil {
		err = pages.finish(board)
	}
	return board, layout, err
}

func readRows(table *zip.File) ([][]string, error) {
	text, err := readStart(table, maxTableBytes+1)
	if err != nil {
		return nil, err
	} else if len(text) > maxTableBytes || bytes.Count(text, []byte(","))+bytes.Count(text, []byte("\n")) > maxCells {
		return nil, draft.Unreadable("The database is too large to read with its pages. Unpack the archive, and import its CSV file.")
	}
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, draft.Unreadable("The database's CSV file is not as Notion writes it. Unpack the archive, and import that file.")
	}
	return rows, nil
}

func readStart(entry *zip.File, limit int64) ([]byte, error) {
	content, err := archive.ContentOf(entry).Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, limit))
}
