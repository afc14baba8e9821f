package filestore

import (
	"context"
	"errors"

	"example.com/laneway/internal/dbgen"
)

// A Place is where a file's bytes are.
type Place string

const (
	Database Place = "postgres"
	Bucket   Place = "s3"
)

// Move brings every file to one place, and tells of each that it tried. A file is switched over only once its copy
// is whole and matches its checksum, so servers can go on running, and a move that was cut short can be run again.
func (s *Store) Move(ctx context.Context, to Place, tell func(File, error)) error {
	if s.bucket == nil {
		return errors.New("moving files either way needs --storage-url")
	}
	return s.eachFile(ctx, tell, func(file *Reader) (tried bool, err error) {
		switch inBucket := file.key != ""; {
		case to == Bucket && inBucket:
			return false, s.db.FileDeleteSpareChunks(ctx, file.ID)
		case to == Bucket:
			return s.moveToBucket(ctx, file)
		case inBucket:
			return s.moveToDatabase(ctx, file)
		}
		return false, nil
	})
}

func (s *Store) moveToBucket(ctx context.Context, file *Reader) (moved bool, err error) {
	key, err := s.writeObject(ctx, verify(file))
	if err != nil {
		return false, err
	}
	return s.db.FileSwitchToBucket(ctx, dbgen.FileSwitchToBucketParams{ID: file.ID, Key: key})
}

func (s *Store) moveToDatabase(ctx context.Context, file *Reader) (moved bool, err error) {
	if err = s.writeChunks(ctx, file.ID, verify(file)); err == nil {
		moved, err = s.db.FileSwitchToChunks(ctx, file.ID)
	}
	if !moved {
		s.cleanUp(ctx, func(ctx context.Context) error { return s.db.FileDeleteSpareChunks(ctx, file.ID) })
	}
	return moved, err
}
