package transfer

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
)

const (
	longestWait = 50 * time.Second // within a proxy's usual minute
	// An import holds its board in memory, where a file of very short rows grows some two hundred times.
	// A file larger than this is imported alone.
	largeFile = 512 << 10
	// The largest archive leaves room on disk for other people's uploads.
	maxSpooled = maxArchiveBytes * 3 / 2
)

type limits struct {
	uploads, uploadBytes *limit.Semaphore // files on disk
	imports              *limit.Semaphore // files being read and written to the database
	fetches              *limit.Semaphore // boards being copied from Planka
	downloads            *limit.Semaphore // exports on disk
	exports              *limit.Semaphore // exports being read from the database
}

func newLimits() limits {
	importing := api.Busy("Other imports are running. Try again in a moment.")
	exporting := api.Busy("Other exports are running. Try again in a moment.")
	slots := func(total, perClient int, busy error) *limit.Semaphore {
		return limit.NewSemaphore(limit.Bounds{Total: total, PerClient: perClient, Waiting: 128, Wait: longestWait, Busy: busy})
	}
	return limits{
		uploads: slots(64, 4, importing), uploadBytes: limit.NewSemaphore(limit.Bounds{Total: maxSpooled}), imports: slots(2, 1, importing),
		fetches: slots(2, 1, importing), downloads: slots(16, 2, exporting), exports: slots(2, 1, exporting),
	}
}

func (l limits) startImport(ctx context.Context, size int64) (finish func(), err error) {
	if size <= largeFile {
		return l.imports.Acquire(ctx, 1)
	}
	release, err := l.imports.Acquire(ctx, 2)
	if err != nil {
		return nil, err
	}
	lift := LimitMemory()
	return func() { lift(); release() }, nil
}
