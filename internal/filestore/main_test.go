package filestore_test

import (
	"bytes"
	"io"
	"log/slog"
	"math/rand/v2"
	"testing"

	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const chunk = 256 << 10

type fixture struct {
	*testing.T

	store *filestore.Store
	db    *postgres.DB
	sql   testkit.SQL
	log   *testkit.Log
}

// newFixture has a table of its own, keepers, whose rows keep files.
func newFixture(t *testing.T, storageURL string) fixture {
	url := testkit.Database(t)
	db, err := postgres.OpenLazily(t.Context(), url)
	testkit.Check(t, err)
	t.Cleanup(db.Close)
	f := fixture{T: t, db: db, sql: testkit.Connect(t, url)}
	f.sql.Exec("CREATE TABLE keepers (file_id bigint REFERENCES files)")
	return f.with(storageURL)
}

// with is another instance's store, on the same database.
func (f fixture) with(storageURL string) fixture {
	var err error
	f.log = new(testkit.Log)
	f.store, err = filestore.New(f.db, slog.New(slog.NewTextHandler(f.log, nil)), filestore.Settings{URL: storageURL})
	testkit.Check(f, err)
	f.Cleanup(f.store.Close)
	return f
}

// noise is the same bytes for the same size.
func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data)
	return data
}

func (f fixture) put(size int) filestore.File {
	f.Helper()
	file, err := f.store.Put(f.Context(), bytes.NewReader(noise(size)), int64(size))
	testkit.Check(f, err)
	return file
}

func (f fixture) open(file filestore.File) *filestore.Reader {
	f.Helper()
	reader, err := f.store.Open(f.Context(), file.ID)
	testkit.Check(f, err)
	f.Cleanup(func() { _ = reader.Close() })
	return reader
}

// expectRest checks what is left to read.
func (f fixture) expectRest(reader *filestore.Reader, offset int) {
	f.Helper()
	rest, err := io.ReadAll(reader)
	testkit.Check(f, err)
	testkit.Equal(f, "the bytes are those that were put", bytes.Equal(rest, noise(int(reader.Size))[offset:]), true)
}

func (f fixture) count(table string) int {
	return testkit.Value[int](f.sql, "SELECT count(*) FROM "+table)
}
