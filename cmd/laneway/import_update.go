package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"example.com/laneway/internal/transfer"
)

func (c importCommand) update(ctx context.Context, owner int64, importer transfer.Importer, source io.Reader, options transfer.Options) error {
	if c.Preview {
		preview, err := importer.PreviewUpdate(ctx, owner, c.Into, source, options)
		if err != nil {
			return err
		}
		return printPreview(preview)
	}
	report, err := importer.Update(ctx, owner, c.Into, source, options, progressPrinter())
	if err != nil {
		return err
	}
	fmt.Printf("Updated board %d.\n", report.BoardID)
	return printUpdate(*report.Update, report.Warnings)
}

func printUpdate(u transfer.ImportUpdate, warnings []string) error {
	fmt.Printf("  added:     %d\n  updated:   %d\n  unchanged: %d\n  gone:      %d\n  absent:    %d\n  comments:  %d\n  files:     %d\n  conflicts: %d\n",
		u.Added, u.Updated, u.Unchanged, u.Gone, u.Absent, u.Comments, u.Files, u.Conflicts)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	printChanges(table, "CHANGED", u.Changes)
	printChanges(table, "KEPT AS IT IS HERE", u.Kept)
	err := table.Flush()
	printWarnings(warnings)
	return err
}

func printChanges(table io.Writer, heading string, changes []transfer.ImportChange) {
	if len(changes) > 0 {
		fmt.Fprintf(table, "\n%s\tFIELD\tHERE\tIN THE FILE\n", heading)
	}
	for _, c := range changes {
		fmt.Fprintf(table, "%.40q\t%q\t%.40q\t%.40q\n", cmp.Or(c.Key, c.Title), cmp.Or(c.Name, c.Field), c.Here, c.File)
	}
}
