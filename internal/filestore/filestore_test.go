package filestore_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/testkit"
)

func TestFilesInPostgreSQL(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	f.checkFailedUploads()
	f.checkSlowClients()
	f.checkReading()
	f.checkSweeping()
}

func (f fixture) checkFailedUploads() {
	ctx, hangUp := context.WithCancel(f.Context())
	defer hangUp()
	hangingUp := readerFunc(func([]byte) (int, error) { hangUp(); return 0, ctx.Err() })
	for _, upload := range []struct {
		end  io.Reader
		want error
	}{
		{strings.NewReader("!"), filestore.ErrTooLarge},
		{iotest.ErrReader(io.ErrUnexpectedEOF), io.ErrUnexpectedEOF},
		{hangingUp, context.Canceled},
	} {
		_, err := f.store.Put(ctx, io.MultiReader(bytes.NewReader(noise(2*chunk)), upload.end), 2*chunk)
		testkit.Equal(f, "fails with "+upload.want.Error(), errors.Is(err, upload.want), true)
	}
	f.store.Discard(ctx, f.put(10).ID)
	testkit.Equal(f, "rows left", f.count("files")+f.count("file_chunks")+f.count("unused_objects"), 0)
}

type readerFunc func([]byte) (int, error)

func (r readerFunc) Read(buffer []byte) (int, error) { return r(buffer) }

// More clients than there are connections stop in the middle of a file, both ways.
func (f fixture) checkSlowClients() {
	const clients = 10
	var stalled, finished sync.WaitGroup
	resume, stored := make(chan struct{}), f.put(chunk+1)
	stalled.Add(clients)
	for user := range int64(clients) {
		_, err := f.open(stored).Read(make([]byte, 1))
		testkit.Check(f, err)
		finished.Go(func() {
			stall := readerFunc(func([]byte) (int, error) { stalled.Done(); <-resume; return 0, io.EOF })
			file, err := f.store.Put(limit.WithClient(f.Context(), limit.User(user)), io.MultiReader(bytes.NewReader(noise(chunk+1)), stall), 2*chunk)
			if err != nil || file.Size != chunk+1 {
				f.Errorf("a slow upload gave %d bytes, and %v", file.Size, err)
			}
		})
	}
	stalled.Wait()
	testkit.Equal(f, "connections in use", f.db.Stats().Pools["general"].AcquiredConns(), 0)
	f.expectRest(f.open(f.put(10)), 0)
	close(resume)
	finished.Wait()
}

func (f fixture) checkReading() {
	for _, size := range []int{0, 1, chunk - 1, chunk, 2*chunk + 1} {
		file, sum := f.put(size), sha256.Sum256(noise(size))
		reader := f.open(file)
		testkit.Equal(f, "the open file", reader.File, filestore.File{ID: file.ID, Size: int64(size), SHA256: sum[:]})
		f.expectRest(reader, 0)
		for _, offset := range []int{size, size / 2, min(size, chunk), max(size-1, 0)} {
			_, err := reader.Seek(int64(offset-size), io.SeekEnd)
			testkit.Check(f, err)
			f.expectRest(reader, offset)
		}
	}
	testkit.Check(f, iotest.TestReader(f.open(f.put(30)), noise(30)))
	_, err := f.store.Open(f.Context(), 0)
	testkit.Equal(f, "an unknown file is no row", errors.Is(err, pgx.ErrNoRows), true)
}

func (f fixture) checkSweeping() {
	shared := f.put(10)
	f.sql.Exec("INSERT INTO keepers VALUES ($1), ($1)", shared.ID)
	f.store.Discard(f.Context(), shared.ID)
	// Uploads whose instance died, more than a page of them.
	f.sql.Exec(`WITH dead AS (INSERT INTO files SELECT FROM generate_series(1, 101) RETURNING id) INSERT INTO file_chunks SELECT id, 0, 'x' FROM dead`)
	f.sql.Exec("UPDATE files SET created_at = now() - interval '7 hours'")
	recent := f.put(10)

	for _, want := range [][]int64{{shared.ID, recent.ID}, {shared.ID, recent.ID}, {recent.ID}} {
		testkit.Check(f, f.store.Sweep(f.Context()))
		testkit.Equal(f, "files", testkit.Column[int64](f.sql, "SELECT id FROM files UNION SELECT file_id FROM file_chunks ORDER BY 1"), want)
		f.sql.Exec("DELETE FROM keepers WHERE ctid = (SELECT min(ctid) FROM keepers)")
	}
}

func TestTroubleIsToldPlainly(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	whole, changed, short := f.put(10), f.put(10), f.put(2*chunk+1)
	f.sql.Exec("UPDATE file_chunks SET data = '0123456789' WHERE file_id = $1", changed.ID)
	f.sql.Exec("DELETE FROM file_chunks WHERE file_id = $1 AND number = 1", short.ID)
	sound := map[int64]bool{}
	testkit.Check(t, f.store.Check(t.Context(), func(file filestore.File, err error) { sound[file.ID] = err == nil }))
	testkit.Equal(t, "sound files", sound, map[int64]bool{whole.ID: true, changed.ID: false, short.ID: false})

	testkit.Check(t, f.store.Probe(t.Context()))
	testkit.Equal(t, "the log, with every file here", f.log.String(), "")
	f.sql.Exec("UPDATE files SET object_key = gen_random_uuid() WHERE id = $1", whole.ID)
	testkit.Check(t, f.store.Probe(t.Context()))
	testkit.Equal(t, "the log names the flag", strings.Contains(f.log.String(), "--storage-url"), true)
	_, err := f.store.Open(t.Context(), whole.ID)
	testkit.Equal(t, "so does the refusal", err != nil && strings.Contains(err.Error(), "--storage-url"), true)

	testkit.Equal(t, "references that would make the sweep slow or harmful", testkit.Column[string](f.sql, `
		SELECT conname::text FROM pg_constraint k
		WHERE confrelid = 'files'::regclass AND conrelid NOT IN ('file_chunks'::regclass, 'keepers'::regclass)
		  AND (confdeltype <> 'a' OR NOT EXISTS (SELECT FROM pg_index WHERE indrelid = k.conrelid AND indkey[0] = k.conkey[1]))`), nil)
}

func TestABadURLIsRefusedWithoutItsSecret(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	for _, url := range []string{
		"127.0.0.1/files", "ftp://key:hunter2@127.0.0.1/files", "http://key:hunter2@127.0.0.1", "http://key:hunter2@127.0.0.1:port/files",
		"http://key:hunter2/more@127.0.0.1/files", "http://key:1/hunter2@127.0.0.1/files", "http://key:1#hunter2@127.0.0.1/files",
		"http://key:hunter2@127.0.0.1/files?secret=hunter2", "http://key:hunter2@/files", "http://127.0.0.1/files", "http://hunter2@127.0.0.1/files",
	} {
		_, err := filestore.New(nil, slog.Default(), filestore.Settings{URL: url})
		if err == nil || !strings.Contains(err.Error(), "--storage-url") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}
