package filestore

import (
	"context"
	"time"

	"example.com/laneway/internal/dbgen"
)

const (
	// An upload or an import has this long to make a row refer to its file.
	sweepAge  = 6 * time.Hour
	sweepPage = 100
)

// Sweep removes the files that nothing refers to, among them uploads whose instance died.
func (s *Store) Sweep(ctx context.Context) error {
	for after := int64(0); ; {
		ids, err := s.db.FileListUnused(ctx, dbgen.FileListUnusedParams{Age: sweepAge, After: after, PageSize: sweepPage})
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, after = range ids {
			if _, err := s.db.FileDeleteUnused(ctx, after); err != nil {
				return err
			}
		}
	}
}
