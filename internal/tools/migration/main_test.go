package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyChangesAreCopied(t *testing.T) {
	root := t.TempDir()
	put(t, root, "db/migrations/0001_tables.up.sql", "CREATE TABLE cards ();\n")
	put(t, root, "db/views/a.sql", "view a\n")
	put(t, root, "db/functions/a/z.sql", "function z")
	put(t, root, "db/functions/b/m.sql", "function m\n\nits trigger\n")

	wantMigration(t, root, "0002", "-- source: db/functions/b/m.sql\nfunction m\n\nits trigger\n\n"+
		"-- source: db/functions/a/z.sql\nfunction z\n\n"+
		"-- source: db/views/a.sql\nview a\n\n")

	// The new text is the start of the old one.
	put(t, root, "db/functions/b/m.sql", "function m\n")
	wantMigration(t, root, "0003", "-- source: db/functions/b/m.sql\nfunction m\n\n")

	// An older copy has this text, but not the latest.
	put(t, root, "db/functions/b/m.sql", "function m\n\nits trigger\n")
	wantMigration(t, root, "0004", "-- source: db/functions/b/m.sql\nfunction m\n\nits trigger\n\n")

	if err := os.Rename(filepath.Join(root, "db/functions/b/m.sql"), filepath.Join(root, "db/functions/a/m.sql")); err != nil {
		t.Fatal(err)
	}
	report, err := write(root, "again")
	if err != nil || !strings.Contains(report, "no migration was written") {
		t.Errorf("with a file moved and nothing changed: %q, %v", report, err)
	}
	wantMigrationCount(t, root, 4)
}

func TestRefusals(t *testing.T) {
	for want, c := range map[string]struct{ name, path, text string }{
		"name the migration":   {"", "db/functions/a/f.sql", "f"},
		"lower-case":           {"../x", "db/functions/a/f.sql", "f"},
		"only migrations may":  {"x", "db/functions/a/f.sql", "f\n-- source: elsewhere\n"},
		"the same name as":     {"x", "db/functions/a/twin.sql", "f"},
		"is not named like":    {"x", "db/migrations/2_short.up.sql", ""},
		"needs a number above": {"x", "db/migrations/0001_twin.up.sql", ""},
	} {
		t.Run(want, func(t *testing.T) {
			root := t.TempDir()
			put(t, root, "db/migrations/0001_tables.up.sql", "")
			put(t, root, "db/functions/b/twin.sql", "f")
			put(t, root, c.path, c.text)
			if _, err := write(root, c.name); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got error %v", err)
			}
		})
	}
}

// wantMigration also proves that check fails before the write and passes after.
func wantMigration(t *testing.T, root, number, copies string) {
	t.Helper()
	if err := check(root); err == nil || !strings.Contains(err.Error(), "db/functions/b/m.sql") {
		t.Errorf("check before %s: %v", number, err)
	}
	if _, err := write(root, "rules"); err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join(root, migrationsDir, number+"_rules.up.sql"))
	if string(got) != header+copies {
		t.Errorf("migration %s is %q, %v; want %q", number, got, err, header+copies)
	}
	if err := check(root); err != nil {
		t.Errorf("check after %s: %v", number, err)
	}
}

func wantMigrationCount(t *testing.T, root string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(filepath.Join(root, migrationsDir)); len(entries) != want {
		t.Errorf("%d migrations, %v; want %d", len(entries), err, want)
	}
}

func put(t *testing.T, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
