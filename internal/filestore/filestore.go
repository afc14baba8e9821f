// Package filestore keeps the bytes of files, in PostgreSQL or in an S3 bucket. It knows nothing of their names, or of who may read them.
//
// A file lasts for as long as a row refers to it by an indexed foreign key, with no ON DELETE clause. The rest are swept.
// The store takes a connection for one chunk at a time, so it must not be called from inside a transaction.
package filestore

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

const (
	// MaxSize is the most that S3 takes in one request.
	MaxSize          = 5 << 30
	defaultRetention = 30 * 24 * time.Hour
	pageSize         = 100
	cleanUpTimeout   = 30 * time.Second
)

// ErrTooLarge means that a file had more bytes than its limit.
var ErrTooLarge = errors.New("the file is larger than its limit")

// However many files are on their way, they leave connections for ordinary queries, and uploads do not delay downloads.
var (
	uploadBounds     = limit.Bounds{Total: 128, PerClient: 24, Waiting: 256, Wait: 30 * time.Second}
	chunkWriteBounds = limit.Bounds{Total: 2, PerClient: 1}
	chunkReadBounds  = limit.Bounds{Total: 2}
)

type Settings struct {
	// URL names the bucket for new files. Without one, they go in PostgreSQL.
	URL string
	// Retention is how long an object outlasts its file, for the sake of backups. The default is 30 days.
	Retention time.Duration
}

type File struct {
	ID     int64
	Size   int64
	SHA256 []byte
}

// Store reads each file from wherever it is now.
type Store struct {
	db        *postgres.DB
	bucket    *bucket // nil without a URL
	retention time.Duration
	log       *slog.Logger

	uploads, chunkWrites, chunkReads *limit.Semaphore
}

// New calls no other host. The caller must call Close.
func New(db *postgres.DB, log *slog.Logger, settings Settings) (s *Store, err error) {
	s = &Store{
		db: db, retention: cmp.Or(settings.Retention, defaultRetention), log: log, uploads: limit.NewSemaphore(uploadBounds),
		chunkWrites: limit.NewSemaphore(chunkWriteBounds), chunkReads: limit.NewSemaphore(chunkReadBounds),
	}
	if settings.URL != "" {
		s.bucket, err = newBucket(settings.URL, log)
	}
	return s, err
}

func (s *Store) Close() {
	if s.bucket != nil {
		s.bucket.transport.CloseIdleConnections()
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

// cleanUp runs even after ctx has ended. A failure is only logged, since the sweep comes later.
func (s *Store) cleanUp(ctx context.Context, remove func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	if err := remove(ctx); err != nil {
		s.log.WarnContext(ctx, "unused bytes of a file are left for later", "error", err)
	}
}
