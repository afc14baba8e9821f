// Package filestore keeps the bytes of files. It knows nothing of their names, or of who may read them.
//
// A file lasts for as long as a row refers to it by an indexed foreign key, with no ON DELETE clause. The rest are swept.
// The store takes a connection for one chunk at a time, so it must not be called from inside a transaction.
package filestore

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

const chunkSize = 256 << 10

// ErrTooLarge means that a file had more bytes than its limit.
var ErrTooLarge = errors.New("the file is larger than its limit")

// However many files are on their way, they leave connections for ordinary queries, and uploads do not delay downloads.
var (
	uploadBounds     = limit.Bounds{Total: 128, PerClient: 24, Waiting: 256, Wait: 30 * time.Second}
	chunkWriteBounds = limit.Bounds{Total: 2, PerClient: 1}
	chunkReadBounds  = limit.Bounds{Total: 2}
)

type File struct {
	ID     int64
	Size   int64
	SHA256 []byte
}

type Store struct {
	db  *postgres.DB
	log *slog.Logger

	uploads, chunkWrites, chunkReads *limit.Semaphore
}

func New(db *postgres.DB, log *slog.Logger) *Store {
	return &Store{
		db: db, log: log, uploads: limit.NewSemaphore(uploadBounds),
		chunkWrites: limit.NewSemaphore(chunkWriteBounds), chunkReads: limit.NewSemaphore(chunkReadBounds),
	}
}

func within(ctx context.Context, share *limit.Semaphore, work func() error) error {
	release, err := share.Acquire(ctx, 1)
	if err != nil {
		return err
	}
	defer release()
	return work()
}
