package filestore

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// A Reader is an open file. It fetches nothing until it is read, and holds no connection to the database between reads.
type Reader struct {
	File

	ctx    context.Context
	store  *Store
	offset int64
	part   io.ReadCloser // the bytes at offset, or nil if they have not been fetched
}

// Open returns pgx.ErrNoRows if there is no such file. Reads end when ctx does.
func (s *Store) Open(ctx context.Context, id int64) (*Reader, error) {
	row, err := s.db.FileGet(ctx, id)
	if err != nil {
		return nil, err
	}
	return &Reader{File: File{ID: id, Size: row.Size, SHA256: row.Sha256}, ctx: ctx, store: s}, nil
}

func (r *Reader) Read(buffer []byte) (int, error) {
	for r.offset < r.Size {
		fresh := r.part == nil
		if fresh {
			part, err := r.store.readChunk(r.ctx, r.ID, r.offset)
			if err != nil {
				return 0, fmt.Errorf("read file %d: %w", r.ID, err)
			}
			r.part = part
		}
		n, err := r.part.Read(buffer)
		r.offset += int64(n)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		_ = r.Close()
		if n > 0 {
			return n, nil
		} else if fresh {
			return 0, fmt.Errorf("file %d ends after %d of its %d bytes", r.ID, r.offset, r.Size)
		}
	}
	return 0, io.EOF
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
