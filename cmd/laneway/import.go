package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer"
)

type importCommand struct {
	databaseFlags
	storageFlag

	File        *os.File          `arg:"" help:"Laneway's zip or JSON, another tool's export, CSV or .xlsx. - is standard input."`
	Owner       string            `required:"" placeholder:"EMAIL" help:"The account that will own the board."`
	Into        int64             `placeholder:"BOARD" help:"The id of a board of that owner's, to update from a newer export in place of making one."`
	Preview     bool              `help:"Print what would be imported, and how each field and column is understood. Change nothing."`
	Name        string            `help:"The board's name, in place of the one in the file."`
	TimeZone    string            `help:"The board's time zone, and that of times with no zone. UTC, unless the file is Laneway's."`
	Encoding    string            `help:"The file's encoding, such as windows-1252, if it is not UTF-8."`
	DateOrder   string            `enum:",dmy,mdy,ymd" default:"" placeholder:"dmy|mdy|ymd" help:"How to read 01/02/03, where no date in the file settles it."`
	Field       map[string]string `mapsep:"none" placeholder:"HEADER=ROLE" help:"What a field of a CSV file holds, such as Headline=title. Repeat it for more."`
	Kind        map[string]string `mapsep:"none" placeholder:"COLUMN=KIND" help:"A column's kind: todo, doing, done or dropped. Repeat it for more."`
	Person      map[string]string `mapsep:"none" placeholder:"NAME=EMAIL" help:"Who a name in the file is. They join the board, and get its cards. Repeat it for more."`
	SourceBoard string            `placeholder:"NAME" help:"Which to import, if the file has several boards. The largest by default."`
}

func (c importCommand) Run(ctx context.Context) error {
	defer c.File.Close()
	defer transfer.LimitMemory()()
	return c.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		owner, err := db.UserGetByEmail(ctx, c.Owner)
		if errors.Is(err, pgx.ErrNoRows) {
			return fmt.Errorf("no account has the address %s; create one with `laneway user add`", c.Owner)
		} else if err != nil {
			return err
		}
		return c.withStore(db, func(files *filestore.Store) error {
			return c.importFor(ctx, owner.ID, transfer.Importer{DB: db, Files: files, MaxUpload: filestore.MaxSize})
		})
	})
}

func (c importCommand) importFor(ctx context.Context, owner int64, importer transfer.Importer) error {
	options := transfer.Options{
		Name: c.Name, TimeZone: c.TimeZone, Encoding: c.Encoding, DateOrder: c.DateOrder, SourceBoard: c.SourceBoard,
		Fields: string(api.JSON(c.Field)), Kinds: string(api.JSON(c.Kind)), People: string(api.JSON(c.Person)),
	}
	var source io.Reader = c.File
	if info, err := c.File.Stat(); err == nil && info.Mode().IsRegular() {
		source = io.NewSectionReader(c.File, 0, info.Size()) // so that an archive is read where it is
	}
	if c.Into != 0 {
		return c.update(ctx, owner, importer, source, options)
	}
	if c.Preview {
		preview, err := importer.Preview(ctx, owner, source, options)
		if err != nil {
			return err
		}
		return printPreview(preview)
	}
	report, err := importer.Import(ctx, owner, source, options, progressPrinter())
	if err != nil {
		return err
	}
	fmt.Printf("Imported board %d.\n", report.BoardID)
	printSummary(report.ImportSummary)
	return nil
}

// progressPrinter is silent for a quick import, and then prints at most a line a second.
func progressPrinter() func(transfer.ImportProgress) {
	last := time.Now()
	return func(progress transfer.ImportProgress) {
		switch {
		case time.Since(last) < time.Second, progress.Done+progress.FilesDone == 0:
			return
		case progress.FilesDone > 0:
			fmt.Fprintf(os.Stderr, "Stored %d of %d files.\n", progress.FilesDone, progress.FilesTotal)
		default:
			fmt.Fprintf(os.Stderr, "Written %d of %d cards.\n", progress.Done, progress.Total)
		}
		last = time.Now()
	}
}

func printSummary(s transfer.ImportSummary) {
	fmt.Printf("  format:   %s\n  columns:  %d\n  cards:    %d\n  comments: %d\n  moves:    %d\n  parents:  %d\n",
		s.Format, s.Columns, s.Cards, s.Comments, s.Moves, s.Parents)
	if s.Notes+s.Canvases > 0 {
		fmt.Printf("  notes:    %d\n  canvases: %d\n", s.Notes, s.Canvases)
	}
	if s.Files > 0 {
		fmt.Printf("  files:    %d\n", s.Files)
	}
	printWarnings(s.Warnings)
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Println("Warning:", warning)
	}
}

func printPreview(preview transfer.ImportPreview) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if len(preview.SourceBoards) > 0 {
		fmt.Fprintf(table, "The file has the boards %q. This is %q.\n\n", preview.SourceBoards, preview.SourceBoard)
	}
	if len(preview.Fields) > 0 {
		fmt.Fprintln(table, "FIELD\tROLE\tEXAMPLE")
		for _, field := range preview.Fields {
			fmt.Fprintf(table, "%q\t%s\t%.40q\n", field.Header, field.Role, field.Example)
		}
		fmt.Fprintln(table)
	}
	if preview.Obstacle != "" {
		return errors.Join(table.Flush(), errors.New(preview.Obstacle))
	}
	if len(preview.NewColumns) > 0 {
		fmt.Fprintln(table, "COLUMN\tKIND\tCARDS")
	}
	for _, column := range preview.NewColumns {
		fmt.Fprintf(table, "%q\t%s\t%d\n", column.Name, column.Kind, column.Cards)
	}
	printPeople(table, preview.People)
	if preview.Update != nil {
		fmt.Fprintln(table, "\nNothing was imported. The file would do this to the board:")
		return errors.Join(table.Flush(), printUpdate(*preview.Update, preview.Warnings))
	}
	fmt.Fprintf(table, "\nNothing was imported. In the time zone %s, the board would have:\n", preview.TimeZone)
	err := table.Flush()
	printSummary(preview.ImportSummary)
	return err
}

func printPeople(table io.Writer, people []transfer.ImportedPerson) {
	if len(people) > 0 {
		fmt.Fprintln(table, "\nPERSON\tCARDS\tSUGGESTED")
	}
	for _, person := range people {
		suggested := ""
		if person.Suggestion != nil {
			suggested = "@" + person.Suggestion.Handle
		}
		fmt.Fprintf(table, "%q\t%d\t%s\n", person.Name, person.Cards, suggested)
	}
}
