package archive_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"example.com/laneway/internal/transfer/archive"
	"example.com/laneway/internal/transfer/draft"
)

// Whatever the bytes, a file has exactly the size that was asked for, or else there is a reason that is fit to show.
func FuzzOpen(f *testing.F) {
	var seed bytes.Buffer
	writer := archive.NewWriter(&seed)
	_, boardErr := writer.Board()
	entry, fileErr := writer.File(1, "plan.txt", time.Time{})
	_, writeErr := io.WriteString(entry, "plan")
	if err := errors.Join(boardErr, fileErr, writeErr, writer.Close()); err != nil {
		f.Fatal(err)
	}
	f.Add(seed.Bytes())

	f.Fuzz(func(t *testing.T, file []byte) {
		var reader *archive.Reader
		entries, err := archive.List(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))))
		if err == nil {
			reader, err = archive.Open(entries)
		}
		var size int64
		if err == nil && reader.File(1, 4) == nil {
			return
		} else if err == nil {
			var content io.ReadCloser
			if content, err = reader.File(1, 4).Open(); err == nil {
				size, err = io.Copy(io.Discard, content)
			}
		}
		_, told := errors.AsType[draft.UnreadableError](err)
		if !told && !errors.Is(err, archive.ErrTooLarge) && (err != nil || size != 4) {
			t.Errorf("read %d bytes, and %v", size, err)
		}
	})
}
