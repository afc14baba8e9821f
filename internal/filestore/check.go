package filestore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/minio/minio-go/v7"

	"example.com/laneway/internal/dbgen"
)

const probeTimeout = 10 * time.Second

// Probe is for a server that starts. It fails if S3 refuses the bucket or the keys. It only warns
// of files that are out of reach, since the boards can be used without them.
func (s *Store) Probe(ctx context.Context) error {
	key, err := s.db.FileAnyInBucket(ctx)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	if s.bucket == nil {
		if key != "" {
			s.log.WarnContext(ctx, "some files are in S3, and cannot be read until this server is started with --storage-url")
		}
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	exists, err := s.bucket.client.BucketExists(ctx, s.bucket.name)
	switch status := minio.ToErrorResponse(err).StatusCode; {
	case err == nil && !exists:
		return fmt.Errorf("the bucket in --storage-url, %s, does not exist; create it first", s.bucket)
	case status == http.StatusBadRequest, status == http.StatusForbidden:
		return fmt.Errorf("S3 refuses the keys or the region in --storage-url for %s: %w", s.bucket, err)
	case err != nil:
		s.log.WarnContext(ctx, "the file storage is out of reach", "bucket", s.bucket.String(), "error", err)
	case key != "" && errors.Is(s.bucket.find(ctx, key), errNoObject):
		s.log.WarnContext(ctx, "files are missing from the bucket; check --storage-url, and run `laneway files check`", "bucket", s.bucket.String())
	}
	return nil
}

// Check reads every file, and tells whether it matches its checksum.
func (s *Store) Check(ctx context.Context, tell func(File, error)) error {
	return s.eachFile(ctx, tell, func(file *Reader) (bool, error) {
		_, err := io.Copy(io.Discard, verify(file))
		return true, err
	})
}

// eachFile goes on past a file that is missing or damaged, and stops at any other trouble.
func (s *Store) eachFile(ctx context.Context, tell func(File, error), use func(*Reader) (worthTelling bool, err error)) error {
	for after := int64(0); ; {
		rows, err := s.db.FileList(ctx, dbgen.FileListParams{After: after, PageSize: pageSize})
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			file := &Reader{File: File{ID: row.ID, Size: row.Size, SHA256: row.Sha256}, ctx: ctx, store: s, key: row.Key}
			worthTelling, err := use(file)
			_ = file.Close()
			switch {
			case errors.Is(err, errDamaged), errors.Is(err, errIncomplete), errors.Is(err, errNoObject), err == nil && worthTelling:
				tell(file.File, err)
			case err != nil && !s.isGone(ctx, row.ID):
				return err
			}
		}
		after = rows[len(rows)-1].ID
	}
}

func (s *Store) isGone(ctx context.Context, id int64) bool {
	_, err := s.db.FileGet(ctx, id)
	return errors.Is(err, pgx.ErrNoRows)
}
