package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

const cardsInComparison = 1000

// An update brings a newer export into the board that an earlier one made.
type update struct {
	Importer

	owner, boardID int64
	file           parsed
	board          *draft.Board // the file's
	source         *facts.Source
	stated         map[string]bool // see statedBy
	endsSooner     bool            // the file's dates do, than the last file's
	parts          *parts
	known          knownCards

	// The plan, as indexes of the file's cards.
	toAdd, toMerge []int
	wantedFiles    map[int][]int // by card
	wantedColumns  map[int]bool  // those that cards go to

	report ImportUpdate
}

// PreviewUpdate compares a file with a board as Update does, and changes nothing.
func (i Importer) PreviewUpdate(ctx context.Context, owner, boardID int64, source io.Reader, options Options) (ImportPreview, error) {
	u := &update{Importer: i, owner: owner, boardID: boardID}
	err := u.open(ctx, source, options)
	defer u.file.close()
	if err != nil {
		return i.describe(ctx, owner, &boardID, u.file, err)
	}
	if err := u.plan(ctx, u.count); err != nil {
		return ImportPreview{}, err
	}
	preview, err := i.describe(ctx, owner, &boardID, u.file, nil)
	preview.NewColumns = slices.DeleteFunc(preview.NewColumns, func(c ImportColumn) bool { return !slices.Contains(u.report.NewColumns, c.Name) })
	preview.Update = &u.report
	return preview, err
}

// Update adds a file's new cards to a board, and makes the changes that it shows since the last one, except to what has
// been changed here too. It writes a few cards at a time, so that the board stays in use. If it fails, a repeat does the rest.
func (i Importer) Update(ctx context.Context, owner, boardID int64, source io.Reader, options Options, tell func(ImportProgress)) (ImportReport, error) {
	u := &update{Importer: i, owner: owner, boardID: boardID}
	err := u.open(ctx, source, options)
	defer u.file.close()
	if err == nil {
		err = u.plan(ctx, func(*merge) {}) // they are compared again as they are written
	}
	if err == nil {
		err = u.write(ctx, tell)
	}
	if err != nil {
		return ImportReport{}, explain(err)
	}
	return ImportReport{ImportSummary: u.file.summary(), BoardID: boardID, Update: &u.report}, nil
}

func (u *update) authorize(ctx context.Context, q *dbgen.Queries) error {
	return q.ReimportAuthorize(ctx, dbgen.ReimportAuthorizeParams{Actor: u.owner, BoardID: u.boardID})
}

// open reads the file as the last one was read, but for what the options say.
func (u *update) open(ctx context.Context, source io.Reader, options Options) error {
	if options.Name != "" {
		return api.Invalid("A board keeps its name when a newer export is imported. Leave name out.")
	}
	options.earlier = &savedChoices{}
	origin, err := postgres.Read(ctx, u.DB, func(ctx context.Context, q *dbgen.Queries) (origin dbgen.ReimportOriginRow, err error) {
		if err := u.authorize(ctx, q); err != nil {
			return origin, err
		}
		if options.earlier.people, err = readMatches(ctx, q, u.boardID); err != nil {
			return origin, err
		}
		return q.ReimportOrigin(ctx, u.boardID)
	})
	if err != nil {
		return err
	} else if err := json.Unmarshal(origin.Choices, options.earlier); err != nil {
		return err
	}
	options.TimeZone = cmp.Or(options.TimeZone, options.earlier.TimeZone, origin.TimeZone)
	if u.file, err = u.Importer.open(ctx, u.owner, source, options); err != nil {
		return err
	}
	if origin.Format != "" && !u.file.follows(origin.Format, options.earlier.IsTable) {
		return explain(draft.Unreadable("The board's last file had the format “%s”, and this one is of another kind. Export it the same way, or import it as a new board.", origin.Format))
	}
	u.board, u.source = u.file.board, facts.NewSource(u.file.board, u.file.present)
	latest := u.file.latestEvent()
	u.stated, u.endsSooner = statedBy(u.file), !latest.IsZero() && latest.Before(options.earlier.LatestEvent)
	return nil
}

// follows reports whether a file knows its cards as one of this format did.
func (file parsed) follows(format string, isTable bool) bool {
	// Any tool's table may be taken for a plain one, once it has been through a spreadsheet.
	isPlain := func(format string) bool { return format == "spreadsheet" || format == "stages" }
	return isTable == (file.layout != nil) && (format == file.format || isPlain(format) || isPlain(file.format))
}

// plan finds the cards that need writing, and shows each to a function. It counts the others itself.
func (u *update) plan(ctx context.Context, pending func(*merge)) error {
	u.report, u.wantedFiles, u.wantedColumns = newReport(), map[int][]int{}, map[int]bool{}
	_, err := postgres.ReadLong(ctx, u.DB, func(ctx context.Context, q *dbgen.Queries) (none struct{}, err error) {
		if u.parts, err = u.readParts(ctx, q); err != nil {
			return none, err
		} else if err := u.findCards(ctx, q); err != nil {
			return none, err
		}
		all := make([]int, len(u.board.Cards))
		for i := range all {
			all[i] = i
		}
		for indexes := range slices.Chunk(all, cardsInComparison) {
			merges, err := u.compare(ctx, q, indexes)
			if err != nil {
				return none, err
			}
			for _, m := range merges {
				if u.schedule(m) {
					pending(m)
				} else {
					u.count(m)
				}
			}
		}
		return none, nil
	})
	if err == nil {
		u.describeParts()
		u.warnOfRest()
	}
	return err
}

// schedule reports whether there is anything to write, if only what to remember.
func (u *update) schedule(m *merge) bool {
	switch {
	case m.isNew:
		u.toAdd = append(u.toAdd, m.index)
	case m.here != nil:
		u.toMerge = append(u.toMerge, m.index)
	default:
		return false
	}
	if m.isNew || m.takes(facts.Column) {
		u.wantedColumns[u.board.Cards[m.index].LastVisit().Column] = true
	}
	for _, file := range u.source.Files(m.index) {
		if m.isNew || m.takes(facts.FileName(u.source.FileNumber(file))) {
			u.wantedFiles[m.index] = append(u.wantedFiles[m.index], file)
		}
	}
	return true
}

func (u *update) warnOfRest() {
	b := u.board
	if len(b.Notes)+len(b.Canvases)+len(b.Templates)+len(b.Schedules)+len(b.Rules)+len(b.Views) > 0 {
		b.Warnings.Add("Only cards are updated. The file's notes, drawings, templates, schedules, rules and views were left out.")
	}
	if u.report.Absent > 0 && len(u.toAdd) == len(b.Cards) {
		b.Warnings.Add("None of the file's cards was in the board's earlier files. It may be an export of another board.")
	}
	if slices.ContainsFunc(b.Cards, func(c draft.Card) bool { return c.SourceID == "" && c.Key == "" }) {
		b.Warnings.Add("Rows with no key are known by their titles, so one that was renamed in the file is a new card.")
	}
}
