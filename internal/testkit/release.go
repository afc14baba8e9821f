package testkit

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"example.com/laneway/db"
)

// NextRelease returns our migrations, followed by one more for each piece of SQL.
func NextRelease(t testing.TB, migrations ...string) fs.FS {
	t.Helper()
	names, err := fs.Glob(db.Migrations, "migrations/*.up.sql")
	Check(t, err)
	files := fstest.MapFS{}
	for _, name := range names {
		sql, err := fs.ReadFile(db.Migrations, name)
		Check(t, err)
		files[name] = &fstest.MapFile{Data: sql}
	}
	for _, sql := range migrations {
		files[fmt.Sprintf("migrations/%04d_next.up.sql", len(files)+1)] = &fstest.MapFile{Data: []byte(sql)}
	}
	return files
}
