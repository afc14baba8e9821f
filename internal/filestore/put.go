package filestore

import (
	"context"
	"crypto/sha256"
	"hash"
	"io"
	"time"

	"example.com/laneway/internal/dbgen"
)

const discardTimeout = 30 * time.Second

// Put stores all of content, or nothing. Past maxSize bytes it returns ErrTooLarge. An error from content is returned as it is.
func (s *Store) Put(ctx context.Context, content io.Reader, maxSize int64) (File, error) {
	release, err := s.uploads.Acquire(ctx, 1)
	if err != nil {
		return File{}, err
	}
	defer release()

	id, err := s.db.FileCreate(ctx)
	if err != nil {
		return File{}, err
	}
	measured := measure(content, maxSize)
	if err = s.writeChunks(ctx, id, measured); err == nil {
		_, err = s.db.FileFinish(ctx, dbgen.FileFinishParams{ID: id, Size: measured.size, Sha256: measured.sum()})
	}
	if err != nil {
		s.Discard(ctx, id)
		return File{}, err
	}
	return File{ID: id, Size: measured.size, SHA256: measured.sum()}, nil
}

// Discard removes a file that has just been put, unless a row refers to it. So it is safe after a write
// whose outcome is unknown. It works after ctx has ended, and what it cannot remove is swept later.
func (s *Store) Discard(ctx context.Context, id int64) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardTimeout)
	defer cancel()
	if _, err := s.db.FileDeleteUnused(ctx, id); err != nil {
		s.log.WarnContext(ctx, "an unused file is left for the sweep", "file", id, "error", err)
	}
}

// A measuredReader counts and hashes what passes through it.
type measuredReader struct {
	content io.Reader
	hash    hash.Hash
	size    int64
	maxSize int64
}

func measure(content io.Reader, maxSize int64) *measuredReader {
	return &measuredReader{content: content, hash: sha256.New(), maxSize: maxSize}
}

func (m *measuredReader) Read(buffer []byte) (int, error) {
	n, err := m.content.Read(buffer)
	if m.size += int64(n); m.size > m.maxSize {
		return 0, ErrTooLarge
	}
	m.hash.Write(buffer[:n])
	return n, err
}

func (m *measuredReader) sum() []byte { return m.hash.Sum(nil) }
