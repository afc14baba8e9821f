package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
)

type storageFlag struct {
	StorageURL string `placeholder:"URL" help:"An S3 bucket for files, as https://ACCESS_KEY:SECRET@HOST/BUCKET. By default, they are kept in PostgreSQL."`
}

// withStore is for commands that do one job. Their errors say all that the store would log.
func (f storageFlag) withStore(db *postgres.DB, fn func(*filestore.Store) error) error {
	store, err := filestore.New(db, slog.New(slog.DiscardHandler), filestore.Settings{URL: f.StorageURL})
	if err != nil {
		return err
	}
	defer store.Close()
	return fn(store)
}

type filesCommand struct {
	Move  filesMoveCommand  `cmd:"" help:"Move every file to S3, or back to PostgreSQL. Servers can go on running."`
	Check filesCheckCommand `cmd:"" help:"Read every file, and list those that are missing or damaged."`
}

type filesFlags struct {
	databaseFlags
	storageFlag
}

type filesMoveCommand struct {
	filesFlags

	To filestore.Place `required:"" enum:"s3,postgres" env:"-" placeholder:"s3|postgres" help:"Where the files go."`
}

func (c filesMoveCommand) Run(ctx context.Context) error {
	return c.goThroughFiles(ctx, "Moved", func(store *filestore.Store, tell func(filestore.File, error)) error {
		return store.Move(ctx, c.To, tell)
	})
}

type filesCheckCommand struct{ filesFlags }

func (c filesCheckCommand) Run(ctx context.Context) error {
	return c.goThroughFiles(ctx, "Checked", func(store *filestore.Store, tell func(filestore.File, error)) error {
		return store.Check(ctx, tell)
	})
}

func (f filesFlags) goThroughFiles(ctx context.Context, verb string, work func(*filestore.Store, func(filestore.File, error)) error) error {
	return f.withDB(ctx, func(ctx context.Context, db *postgres.DB) error {
		tally := fileTally{verb: verb, printed: time.Now()}
		err := f.withStore(db, func(store *filestore.Store) error {
			if err := store.Probe(ctx); err != nil {
				return err
			}
			return work(store, tally.add)
		})
		if err != nil {
			return err
		}
		count, err := db.FileCount(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%s\n  in PostgreSQL: %d\n  in S3:         %d\n", tally, count.InDatabase, count.InBucket)
		if tally.faulty > 0 {
			return fmt.Errorf("missing or damaged files: %d", tally.faulty)
		}
		return nil
	})
}

// A fileTally prints each fault, and its progress at most once a second.
type fileTally struct {
	verb         string
	done, faulty int
	bytes        int64
	printed      time.Time
}

func (t *fileTally) add(file filestore.File, err error) {
	if err != nil {
		t.faulty++
		fmt.Printf("File %d: %v\n", file.ID, err)
		return
	}
	t.done++
	t.bytes += file.Size
	if time.Since(t.printed) >= time.Second {
		fmt.Fprintln(os.Stderr, t)
		t.printed = time.Now()
	}
}

func (t fileTally) String() string {
	noun := "files"
	if t.done == 1 {
		noun = "file"
	}
	return fmt.Sprintf("%s %d %s, %.1f MB.", t.verb, t.done, noun, float64(t.bytes)/1e6)
}
