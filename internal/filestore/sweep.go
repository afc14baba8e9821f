package filestore

import (
	"context"
	"errors"
	"time"

	"example.com/laneway/internal/dbgen"
)

// An upload or an import has this long to make a row refer to its file.
const sweepAge = 6 * time.Hour

// Sweep removes the files that nothing refers to, among them uploads whose instance died, and the objects that are past their retention.
func (s *Store) Sweep(ctx context.Context) error {
	return errors.Join(s.sweepFiles(ctx), s.sweepObjects(ctx))
}

func (s *Store) sweepFiles(ctx context.Context) error {
	for after := int64(0); ; {
		ids, err := s.db.FileListUnused(ctx, dbgen.FileListUnusedParams{Age: sweepAge, After: after, PageSize: pageSize})
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, id := range ids {
			if _, err := s.db.FileDeleteUnused(ctx, id); err != nil {
				return err
			}
		}
		after = ids[len(ids)-1]
	}
}

// sweepObjects never lists the bucket. An object that this database does not know may belong to a later backup.
func (s *Store) sweepObjects(ctx context.Context) error {
	if s.bucket == nil {
		return nil
	}
	for {
		keys, err := s.db.ObjectListExpired(ctx, dbgen.ObjectListExpiredParams{Age: s.retention, PageSize: pageSize})
		if err != nil || len(keys) == 0 {
			return err
		}
		if err := s.removeObjects(ctx, keys...); err != nil {
			return err
		}
	}
}
