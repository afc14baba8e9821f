package filestore

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
)

var errIncomplete = errors.New("some of its bytes are missing")

// A Reader is an open file. It fetches nothing until it is read, and holds no connection to the database between reads.
type Reader struct {
	File

	ctx    context.Context
	store  *Store
	key    string // of its object, if it is in the bucket
	offset int64
	part   io.ReadCloser // the bytes at offset, or nil if they have not been fetched
}

// Open returns pgx.ErrNoRows if there is no such file. Reads end when ctx does.
func (s *Store) Open(ctx context.Context, id int64) (*Reader, error) {
	row, err := s.db.FileGet(ctx, id)
	switch {
	case err != nil, row.Key == "":
	case s.bucket == nil:
		err = errNoBucket
	default:
		err = s.bucket.find(ctx, row.Key) // now, while a reply can still say what is wrong
	}
	if err != nil {
		return nil, err
	}
	return &Reader{File: File{ID: id, Size: row.Size, SHA256: row.Sha256}, ctx: ctx, store: s, key: row.Key}, nil
}

func (r *Reader) Read(buffer []byte) (n int, err error) {
	for r.offset < r.Size {
		fresh := r.part == nil
		if fresh {
			if r.part, err = r.fetch(); err != nil {
				return 0, fmt.Errorf("read file %d: %w", r.ID, err)
			}
		}
		n, err = r.part.Read(buffer[:min(int64(len(buffer)), r.Size-r.offset)])
		if r.offset += int64(n); err == nil {
			return n, nil
		}
		// A chunk has ended, or S3 has hung up while our own client was slow. Either way, go on from here.
		_ = r.Close()
		switch {
		case n > 0:
			return n, nil
		case fresh && errors.Is(err, io.EOF):
			return 0, fmt.Errorf("read file %d: %w", r.ID, errIncomplete)
		case fresh:
			return 0, fmt.Errorf("read file %d: %w", r.ID, err)
		}
	}
	return 0, io.EOF
}

func (r *Reader) fetch() (io.ReadCloser, error) {
	if r.key == "" {
		chunk, err := r.store.readChunk(r.ctx, r.ID, r.offset)
		if !errors.Is(err, pgx.ErrNoRows) {
			return chunk, err
		}
		// It may have moved to the bucket since it was opened. One that moves out leaves its object there.
		row, err := r.store.db.FileGet(r.ctx, r.ID)
		if err != nil {
			return nil, err
		}
		if r.key = row.Key; r.key == "" {
			return nil, errIncomplete
		}
	}
	if r.store.bucket == nil {
		return nil, errNoBucket
	}
	return r.store.bucket.get(r.ctx, r.key, r.offset)
}

func (r *Reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.offset
	case io.SeekEnd:
		offset += r.Size
	}
	if offset < 0 {
		return 0, errors.New("seek to before the start of a file")
	}
	if offset != r.offset {
		_ = r.Close()
		r.offset = offset
	}
	return offset, nil
}

// Close lets go of what has been fetched.
func (r *Reader) Close() error {
	part := r.part
	if r.part = nil; part == nil {
		return nil
	}
	return part.Close()
}
