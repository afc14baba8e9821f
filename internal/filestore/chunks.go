package filestore

import (
	"bytes"
	"context"
	"io"

	"example.com/laneway/internal/dbgen"
)

const chunkSize = 256 << 10

// writeChunks commits each chunk alone, so that no connection waits for content.
func (s *Store) writeChunks(ctx context.Context, id int64, content io.Reader) error {
	var chunk bytes.Buffer
	for number := int32(0); ; number++ {
		chunk.Reset()
		// Not io.ReadFull, whose error for a short last chunk is the same as a broken upload's.
		size, err := chunk.ReadFrom(io.LimitReader(content, chunkSize))
		if err != nil || size == 0 {
			return err
		}
		err = within(ctx, s.chunkWrites, func() error {
			return s.db.FileChunkPut(ctx, dbgen.FileChunkPutParams{FileID: id, Number: number, Data: chunk.Bytes()})
		})
		if err != nil || size < chunkSize {
			return err
		}
	}
}

// readChunk returns a file's bytes from offset to the end of that chunk.
func (s *Store) readChunk(ctx context.Context, id, offset int64) (io.ReadCloser, error) {
	var chunk []byte
	err := within(ctx, s.chunkReads, func() (err error) {
		chunk, err = s.db.FileChunkGet(ctx, dbgen.FileChunkGetParams{FileID: id, Number: int32(offset / chunkSize)})
		return err
	})
	if err != nil {
		return nil, err
	}
	skipped := min(int(offset%chunkSize), len(chunk))
	return io.NopCloser(bytes.NewReader(chunk[skipped:])), nil
}
