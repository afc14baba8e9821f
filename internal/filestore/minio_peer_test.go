//go:build peers

package filestore_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/testkit"
)

func TestPeerFilesInMinIO(t *testing.T) {
	s3 := testkit.StartMinIO(t)
	f := newFixture(t, s3.URL)
	testkit.Check(t, f.store.Probe(t.Context()))
	f.checkFailedUploads()
	testkit.Equal(t, "objects left", s3.Objects(), nil)
	f.checkSlowClients()
	f.checkReading()
	testkit.Equal(t, "chunks", f.count("file_chunks"), 0)

	f.checkSweeping()
	testkit.Equal(t, "swept files keep their objects", len(s3.Objects()), f.count("files")+f.count("unused_objects"))
	f.sql.Exec("UPDATE unused_objects SET since = now() - interval '31 days' WHERE ctid <> (SELECT min(ctid) FROM unused_objects)")
	testkit.Check(t, f.with("").store.Sweep(t.Context()))
	testkit.Check(t, f.store.Sweep(t.Context()))
	testkit.Equal(t, "objects after their retention", s3.Objects(), testkit.Column[string](f.sql,
		"SELECT 'folder/' || key FROM (SELECT object_key FROM files UNION SELECT key FROM unused_objects) known (key) ORDER BY key"))
	testkit.Equal(t, "objects within it", f.count("unused_objects"), 1)

	for wrong, want := range map[string]string{
		strings.Replace(s3.URL, "/files", "/other", 1):   "does not exist",
		strings.Replace(s3.URL, "hunter2", "hunter3", 1): "refuses the keys",
	} {
		if err := f.with(wrong).store.Probe(t.Context()); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	elsewhere := f.with(s3.URL + "/mistyped")
	testkit.Check(t, elsewhere.store.Probe(t.Context()))
	testkit.Equal(t, "the wrong folder is noticed", strings.Contains(elsewhere.log.String(), "missing from the bucket"), true)

	file := f.put(10)
	testkit.Check(t, s3.Kill())
	testkit.Eventually(t, "MinIO is down", func() bool { _, err := f.store.Open(t.Context(), file.ID); return err != nil })
	testkit.Check(t, f.store.Probe(t.Context()))
	_, err := f.store.Put(t.Context(), bytes.NewReader(noise(10)), 10)
	problem, _ := errors.AsType[*api.Problem](err)
	testkit.Equal(t, "an upload meanwhile", problem != nil && problem.Code == "storage_unavailable", true)
	testkit.Equal(t, "the log tells", strings.Contains(f.log.String(), "out of reach"), true)
	testkit.Equal(t, "a secret is told", strings.Contains(fmt.Sprint(f.log, err), "hunter2"), false)
}

func TestPeerMovingFiles(t *testing.T) {
	s3 := testkit.StartMinIO(t)
	f := newFixture(t, "")
	files := []filestore.File{f.put(0), f.put(3*chunk + 1), f.put(chunk), f.put(7)}
	f = f.with(s3.URL)
	move := func(ctx context.Context, to filestore.Place, after func()) (faulty []int64, err error) {
		err = f.store.Move(ctx, to, func(file filestore.File, err error) {
			if err != nil {
				faulty = append(faulty, file.ID)
			}
			after()
		})
		return faulty, err
	}
	expectAllReadable := func() {
		for _, file := range files {
			f.expectRest(f.open(file), 0)
		}
	}

	for _, step := range []struct {
		to       filestore.Place
		inBucket int
	}{{filestore.Bucket, len(files)}, {filestore.Database, 0}} {
		download := f.open(files[1])
		_, err := io.ReadFull(download, make([]byte, 10))
		testkit.Check(t, err)

		ctx, interrupt := context.WithCancel(t.Context())
		_, err = move(ctx, step.to, interrupt)
		testkit.Equal(t, "interrupted", errors.Is(err, context.Canceled), true)
		expectAllReadable()

		faulty, err := move(t.Context(), step.to, expectAllReadable)
		testkit.Check(t, err)
		testkit.Equal(t, "faulty", faulty, nil)
		testkit.Equal(t, "in the bucket", f.count("files WHERE object_key IS NOT NULL"), step.inBucket)
		testkit.Equal(t, "in both places", f.count("files JOIN file_chunks ON file_id = id WHERE object_key IS NOT NULL"), 0)
		f.expectRest(download, 10)
	}
	testkit.Equal(t, "objects kept for backups", []int{len(s3.Objects()), f.count("unused_objects")}, []int{len(files), len(files)})

	// Two operators disagree. One may fail, and no file may be lost.
	testkit.Concurrently(4, func(i int) error {
		_, err := move(t.Context(), []filestore.Place{filestore.Bucket, filestore.Database}[i%2], func() {})
		return err
	})
	expectAllReadable()

	// A file that does not match its checksum stays where it is, and the rest move.
	for _, to := range []filestore.Place{filestore.Bucket, filestore.Database} {
		_, err := move(t.Context(), to, func() {})
		testkit.Check(t, err)
		f.sql.Exec("UPDATE files SET sha256 = sha256('other') WHERE id = $1", files[1].ID)
		faulty, err := move(t.Context(), map[filestore.Place]filestore.Place{filestore.Bucket: filestore.Database, filestore.Database: filestore.Bucket}[to], func() {})
		testkit.Check(t, err)
		testkit.Equal(t, "faulty", faulty, []int64{files[1].ID})
		testkit.Equal(t, "in both places", f.count("files JOIN file_chunks ON file_id = id WHERE object_key IS NOT NULL"), 0)
		f.sql.Exec("UPDATE files SET sha256 = $2 WHERE id = $1", files[1].ID, files[1].SHA256)
		expectAllReadable()
	}
}
