package filestore

import (
	"context"
	"io"

	"example.com/laneway/internal/dbgen"
)

// Put stores all of content, or nothing. Past maxSize bytes it returns ErrTooLarge. An error from content is returned as it is.
func (s *Store) Put(ctx context.Context, content io.Reader, maxSize int64) (File, error) {
	put, measured := s.putInDatabase, measure(content, min(maxSize, MaxSize))
	if s.bucket != nil {
		put = s.putInBucket
	}
	var id int64
	err := within(ctx, s.uploads, func() (err error) {
		id, err = put(ctx, measured)
		return err
	})
	if err != nil {
		return File{}, err
	}
	return File{ID: id, Size: measured.size, SHA256: measured.sum()}, nil
}

func (s *Store) putInDatabase(ctx context.Context, content *measuredReader) (int64, error) {
	id, err := s.db.FileCreate(ctx)
	if err != nil {
		return 0, err
	}
	if err = s.writeChunks(ctx, id, content); err == nil {
		_, err = s.db.FileFinish(ctx, dbgen.FileFinishParams{ID: id, Size: content.size, Sha256: content.sum()})
	}
	if err != nil {
		s.Discard(ctx, id)
	}
	return id, err
}

func (s *Store) putInBucket(ctx context.Context, content *measuredReader) (int64, error) {
	key, err := s.writeObject(ctx, content)
	if err != nil {
		return 0, err
	}
	// The object is there, so a client that hangs up now must not leave it without its row.
	return s.db.FileCreateInBucket(context.WithoutCancel(ctx), dbgen.FileCreateInBucketParams{Key: key, Size: content.size, Sha256: content.sum()})
}

// Discard removes a file that has just been put, unless a row refers to it. So it is safe after a write
// whose outcome is unknown. It works after ctx has ended, and what it cannot remove is swept later.
func (s *Store) Discard(ctx context.Context, id int64) {
	s.cleanUp(ctx, func(ctx context.Context) error {
		keys, err := s.db.FileDeleteUnused(ctx, id)
		if err != nil {
			return err
		}
		return s.removeObjects(ctx, keys...) // which no backup's rows refer to
	})
}
