package transfer

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/tempfile"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/kanban"
	"example.com/laneway/internal/transfer/native"
	"example.com/laneway/internal/transfer/sheet"
	"example.com/laneway/internal/transfer/trello"
)

// A parsed file may have a layout even when reading it failed.
type parsed struct {
	format  string
	name    string // empty if neither the file nor the options give one
	board   *draft.Board
	layout  *sheet.Layout // of a table
	choices draft.Choices

	packed  bool           // it came in an archive
	present []int          // indexes of the board's attachments whose bytes came too
	spool   *tempfile.File // holds an archive that came as a stream
}

var errTooLarge = api.NewProblem(http.StatusRequestEntityTooLarge, "too_large",
	"The file is larger than 200 MB, which is the most that can be imported. Only a board's archive, sent as application/zip, may be larger.")

// A parser reads one kind of file. The zone of its choices is nil if none was chosen.
type parser func(draft.Choices) (parsed, error)

// read makes a draft that the database will take.
func read(ctx context.Context, db *postgres.DB, owner int64, options Options, parse parser) (file parsed, err error) {
	choices, err := options.choices(ctx, db)
	if err != nil {
		return file, err
	}
	importer, err := db.ImportPerson(ctx, owner)
	if err != nil {
		return file, err
	}
	choices.Importer = draft.Importer{ID: owner, Name: importer.Name, Email: importer.Email, Handle: importer.Handle}

	if file, err = parse(choices); err != nil {
		return file, explain(err)
	}
	if file.format == native.Format && choices.Zone == nil { // the file's own
		if file.board.Zone, err = loadZone(ctx, db, file.board.Zone.String()); err != nil {
			return file, err
		}
	}
	file.choices = choices
	file.name = cmp.Or(strings.TrimSpace(options.Name), file.board.Name)
	file.board.Name = cmp.Or(file.name, "Imported board")
	if err := file.board.Fit(choices.Now); err != nil {
		return file, explain(err)
	}
	if err := file.board.ListPeople(choices); err != nil {
		return file, explain(err)
	}
	return file, explain(applyKinds(file.board, choices))
}

var (
	// A script may have put the keys in another order.
	startsAsNative = regexp.MustCompile(`(?s)^\s*\{(\s*"(format|version|board|columns|comments|notes|canvases|revisions)"|.*"(entered_at|wip_mode)")\s*:`)
	startsWrapped  = regexp.MustCompile("^\\s*(```|//|/\\*|#).*\\n\\s*(\\[\\s*)?\\{")
	startsAsJSON   = regexp.MustCompile(`^\s*(\{\s*("|\}|$)|\[\s*[\[{\]"]|$)`)
	startsAsPage   = regexp.MustCompile(`(?i)^\s*<(!doctype|html|\?xml|rss)`)
)

// text parses JSON or CSV. It consumes the whole file, unless it fails.
func text(source io.Reader, files kanban.Files, options Options) parser {
	return func(choices draft.Choices) (parsed, error) {
		decoder, err := options.decoder()
		if err != nil {
			return parsed{}, err
		}
		limited := http.MaxBytesReader(nil, io.NopCloser(source), draft.MaxFileBytes)
		return parseText(bufio.NewReader(transform.NewReader(limited, decoder)), files, choices)
	}
}

// parseText tells the formats apart by how they start.
func parseText(text *bufio.Reader, files kanban.Files, choices draft.Choices) (file parsed, err error) {
	head, err := text.Peek(text.Size()) // the reader gives any error again
	tool := toolOf(head)
	switch {
	case len(bytes.TrimSpace(head)) == 0 && errors.Is(err, io.EOF):
		return file, draft.Unreadable("The file is empty.")
	case startsAsPage.Match(head):
		return file, draft.Unreadable("The file is a web page or XML. Export the board as JSON or CSV, and import that.")
	case startsWrapped.Match(head):
		return file, draft.Unreadable("The file has a line of text above its JSON. Remove whatever is around the JSON, or export it again.")
	case tool == nil && startsAsNative.Match(head):
		file.format = native.Format
		file.board, err = native.Read(text, choices)
		return file, err
	}
	choices.Zone = cmp.Or(choices.Zone, time.UTC)
	if tool != nil {
		file.format = tool.format
		file.board, err = tool.read(text, files, choices)
		return file, err
	} else if len(head) > 0 && startsAsJSON.Match(head) {
		file.format = "trello"
		file.board, err = trello.Read(text, choices)
		return file, err
	}

	// Decoding can make text longer, so the limit applies again.
	table := http.MaxBytesReader(nil, io.NopCloser(text), draft.MaxFileBytes)
	return fromTable(sheet.Read(table, choices))
}

func fromTable(board *draft.Board, layout *sheet.Layout, err error) (parsed, error) {
	file := parsed{board: board, layout: layout}
	if layout != nil {
		file.format = layout.Format
	}
	return file, err
}

func applyKinds(board *draft.Board, choices draft.Choices) error {
	for _, name := range slices.Sorted(maps.Keys(choices.Kinds)) {
		if !choices.Earlier[name] && !slices.ContainsFunc(board.Columns, func(c draft.Column) bool { return c.Name == name }) {
			return draft.Unreadable("A kind was chosen for “%s”, but the file has no column with exactly that name.", draft.Shorten(name, 40))
		}
	}
	for i, column := range board.Columns {
		board.Columns[i].Kind = choices.KindOf(column.Name, column.Kind)
	}
	return nil
}

func explain(err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = draft.Unreadable("The file is not UTF-8 text. Import it as it was exported, or choose its encoding.")
	}
	if cause, ok := errors.AsType[draft.UnreadableError](err); ok {
		return api.NewProblem(http.StatusUnprocessableEntity, "unreadable_file", cause.Error())
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLarge
	}
	return err
}
