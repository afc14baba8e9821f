package transfer

import (
	"context"
	"errors"
	"io"

	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/tempfile"
)

// Files pass through the disk both ways, so that a slow client holds no connection to the database.

// spoolUpload reads body to its end, and keeps it while use runs.
func (l limits) spoolUpload(ctx context.Context, body io.Reader, use func(file *io.SectionReader) error) error {
	return withFile(ctx, l.uploads, func(file tempfile.File) error {
		// Room is taken as the bytes come, so a size that is only announced takes none.
		room := l.uploadBytes.Claim(limit.ClientOf(ctx))
		defer room.Release()
		size, err := io.Copy(writerFunc(func(data []byte) (int, error) {
			if err := room.Grow(len(data)); err != nil {
				return 0, err
			}
			return file.Write(data)
		}), body)
		if err != nil {
			return err
		}
		return use(io.NewSectionReader(file, 0, size))
	})
}

// spoolDownload has produce write at its own pace, and meanwhile copies what it has written to reply.
func (l limits) spoolDownload(ctx context.Context, reply io.Writer, produce func(context.Context, io.Writer) error) error {
	return withFile(ctx, l.downloads, func(file tempfile.File) error {
		release, err := l.exports.Acquire(ctx, 1)
		if err != nil {
			return err
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		sizes, sent := make(chan int64, 1), make(chan error, 1) // sizes holds only the latest
		go func() {
			sent <- follow(reply, file, sizes)
			stop()
		}()
		err = func() error {
			defer release()
			defer close(sizes)
			var size int64
			return produce(ctx, writerFunc(func(data []byte) (int, error) {
				n, err := file.Write(data)
				size += int64(n)
				select {
				case <-sizes:
				default:
				}
				sizes <- size
				return n, err
			}))
		}()
		return errors.Join(<-sent, err)
	})
}

// follow copies a file as it grows.
func follow(to io.Writer, file io.ReaderAt, sizes <-chan int64) error {
	var copied int64
	for size := range sizes {
		if _, err := io.Copy(to, io.NewSectionReader(file, copied, size-copied)); err != nil {
			return err
		}
		copied = size
	}
	return nil
}

func withFile(ctx context.Context, files *limit.Semaphore, use func(tempfile.File) error) error {
	release, err := files.Acquire(ctx, 1)
	if err != nil {
		return err
	}
	defer release()
	file, err := tempfile.New()
	if err != nil {
		return err
	}
	defer file.Discard()
	return use(file)
}

type writerFunc func([]byte) (int, error)

func (w writerFunc) Write(data []byte) (int, error) { return w(data) }
