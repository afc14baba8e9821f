package filestore

import (
	"context"
	"io"

	"example.com/laneway/internal/tempfile"
)

// writeObject leaves the new object in unused_objects, for a file to claim.
// The bytes pass through the disk, since S3 must be told their number first.
func (s *Store) writeObject(ctx context.Context, content io.Reader) (key string, err error) {
	spool, err := tempfile.New()
	if err != nil {
		return "", err
	}
	defer spool.Discard()
	size, err := io.Copy(spool, content)
	if err != nil {
		return "", err
	}

	if key, err = s.db.ObjectReserve(ctx); err != nil {
		return "", err
	}
	if err = s.bucket.put(ctx, key, io.NewSectionReader(spool, 0, size)); err != nil {
		s.cleanUp(ctx, func(ctx context.Context) error { return s.removeObjects(ctx, key) }) // only the reply may have been lost
	}
	return key, err
}

// removeObjects takes keys that are in unused_objects.
func (s *Store) removeObjects(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		if s.bucket == nil {
			return errNoBucket
		}
		if err := s.bucket.remove(ctx, key); err != nil {
			return err
		}
		if err := s.db.ObjectForget(ctx, key); err != nil {
			return err
		}
	}
	return nil
}
