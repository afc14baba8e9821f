package transfer

import (
	"context"
	"io"

	"golang.org/x/sync/semaphore"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/tempfile"
)

const (
	uploadsAtOnce = 64
	uploadRoom    = 1 << 30
)

// An inbox keeps uploads on disk, so that a slow one needs no turn at the work until it is whole.
type inbox struct {
	places api.Turns
	room   *semaphore.Weighted // in bytes
}

func newInbox(places int, room int64) inbox {
	return inbox{api.NewTurns(places, longestWait), semaphore.NewWeighted(room)}
}

// hold reads body to its end, and keeps it while use runs.
func (in inbox) hold(ctx context.Context, body io.Reader, use func(file *io.SectionReader) error) error {
	leave, err := in.places.Take(ctx, busyImporting)
	if err != nil {
		return err
	}
	defer leave()
	file, err := tempfile.New()
	if err != nil {
		return err
	}
	stored := &meteredWriter{to: file, room: in.room}
	defer func() { file.Discard(); in.room.Release(stored.taken) }()
	if _, err := io.Copy(stored, body); err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, stored.taken))
}

// meteredWriter takes room as the bytes come, so a size that is only announced takes none.
type meteredWriter struct {
	to    io.Writer
	room  *semaphore.Weighted
	taken int64
}

func (w *meteredWriter) Write(data []byte) (int, error) {
	if !w.room.TryAcquire(int64(len(data))) {
		return 0, api.Busy(busyImporting)
	}
	w.taken += int64(len(data))
	return w.to.Write(data)
}
