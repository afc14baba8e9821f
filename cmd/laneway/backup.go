package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"example.com/laneway/internal/backup"
	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
)

type backupFile string

func (f backupFile) Validate() error {
	if f == "-" || f == "" {
		return errors.New("name a file: a backup does not go through standard input or output")
	}
	return nil
}

type backupCommand struct {
	databaseFlags

	File backupFile `arg:"" help:"Where to write it. A file that is there is replaced once the new one is whole."`
}

func (c backupCommand) Run(ctx context.Context) error {
	// Join would make a new database in a mistyped folder.
	if dir, err := c.dir(); c.DatabaseURL == "" && err == nil && localpg.Missing(dir) {
		return fmt.Errorf("there is no database in %s; give the server's --data-dir or --database-url", dir)
	}
	return c.withURL(ctx, localpg.Join, func(ctx context.Context, url string) error {
		database := backup.Database{URL: url, Program: localpg.Client}
		size, err := database.Save(ctx, string(c.File))
		if err != nil {
			return err
		}
		fmt.Printf("Saved %s, %.1f MB. It holds every board and the server's secrets, so keep it private.\n", c.File, float64(size)/1e6)
		return mentionS3(ctx, database)
	})
}

type restoreCommand struct {
	databaseFlags

	File backupFile `arg:"" help:"A file made by laneway backup."`
	// This flag has no environment variable, since one could stay set and be forgotten.
	Replace bool `env:"-" help:"Discard the accounts and boards that the database holds now."`
}

func (c restoreCommand) Run(ctx context.Context) error {
	file, err := backup.Open(string(c.File))
	if err != nil {
		return err
	}
	defer file.Close()
	return c.withURL(ctx, localpg.Join, func(ctx context.Context, url string) error {
		database := backup.Database{URL: url, Program: localpg.Client}
		restored, err := database.Restore(ctx, file, c.Replace)
		if errors.Is(err, backup.ErrHoldsData) {
			return fmt.Errorf("%w; to discard it for the backup's, add --replace", err)
		} else if err != nil {
			return err
		}
		return errors.Join(printRestored(restored), mentionS3(ctx, database))
	})
}

func mentionS3(ctx context.Context, database backup.Database) error {
	count, err := database.FilesInS3(ctx)
	if count > 0 {
		fmt.Printf("The backup only names the files that are in S3 (%d). A server needs the same --storage-url to read them.\n", count)
	}
	return err
}

func printRestored(r backup.Restored) error {
	fmt.Printf("Restored the backup. Everyone must sign in again.\n  users:  %d\n  boards: %d\n  cards:  %d\n", r.Users, r.Boards, r.Cards)
	if latest := postgres.LatestVersion(); r.Version < latest {
		fmt.Printf("Migrated it from version %d to %d.\n", r.Version, latest)
	}
	return errors.Join(printRevived(r.Revived), printLeftOut(r.LeftOut))
}

func printRevived(revived []backup.Revived) error {
	if len(revived) == 0 {
		return nil
	}
	fmt.Println("\nThese work now, and did not in this database before. Revoke again any that was revoked after the backup.")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KIND\tUSER\tNAME")
	for _, r := range revived {
		fmt.Fprintf(table, "%s\t%s\t%q\n", r.Kind, r.Email, r.Name) // quoted, since a user typed it
	}
	return table.Flush()
}

func printLeftOut(analysts []backup.Analyst) error {
	if len(analysts) == 0 {
		return nil
	}
	fmt.Println("\nThese analysts now see no board. Add those you want again with `laneway analyst add LOGIN --as EMAIL`.")
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "LOGIN\tEMAIL\tROLE")
	for _, analyst := range analysts {
		role := "none in this cluster"
		if analyst.RoleExists {
			role = "exists: drop it first, or choose another login"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", analyst.Login, analyst.Email, role)
	}
	return table.Flush()
}
