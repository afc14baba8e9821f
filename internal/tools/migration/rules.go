package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	migrationsDir = "db/migrations"
	// marker opens a copy, which runs to the next marker or the end of the file.
	marker = "-- source: "
)

// Views come last, since PostgreSQL resolves the functions they call at once.
var rulePatterns = []string{"db/functions/*/*.sql", "db/views/*.sql"}

var migrationPattern = regexp.MustCompile(`^(\d{4})_\w+\.up\.sql$`)

// rule is a file of db/functions or db/views.
type rule struct{ path, text string }

// key leaves out a function's folder, so that regrouping the files copies nothing.
func (r rule) key() string {
	kind, _, _ := strings.Cut(strings.TrimPrefix(r.path, "db/"), "/")
	return kind + "/" + path.Base(r.path)
}

// changedRules returns the rules that differ from their latest copy, and the
// number of the last migration.
func changedRules(root string) (changed []rule, last int, err error) {
	files := os.DirFS(root)
	copies, last, err := latestCopies(files)
	if err != nil {
		return nil, 0, err
	}
	seen := map[string]string{}
	for _, pattern := range rulePatterns {
		paths, err := fs.Glob(files, pattern)
		if err != nil {
			return nil, 0, err
		}
		slices.SortFunc(paths, func(a, b string) int { return strings.Compare(path.Base(a), path.Base(b)) })
		for _, name := range paths {
			text, err := fs.ReadFile(files, name)
			if err != nil {
				return nil, 0, err
			}
			r := rule{path: name, text: trimEnd(string(text))}
			if len(copiesIn(r.text)) > 0 {
				return nil, 0, fmt.Errorf("%s has a line that starts with %q, which only migrations may", name, marker)
			}
			if twin, ok := seen[r.key()]; ok {
				return nil, 0, fmt.Errorf("%s has the same name as %s", name, twin)
			}
			seen[r.key()] = name
			if r.text != copies[r.key()] {
				changed = append(changed, r)
			}
		}
	}
	return changed, last, nil
}

func latestCopies(files fs.FS) (texts map[string]string, last int, err error) {
	entries, err := fs.ReadDir(files, migrationsDir)
	if err != nil {
		return nil, 0, err
	}
	texts = map[string]string{}
	for _, entry := range entries {
		if path.Ext(entry.Name()) != ".sql" {
			continue
		}
		name := path.Join(migrationsDir, entry.Name())
		match := migrationPattern.FindStringSubmatch(entry.Name())
		if match == nil {
			return nil, 0, fmt.Errorf("%s is not named like 0001_name.up.sql", name)
		}
		number, _ := strconv.Atoi(match[1]) // Four digits always parse.
		if number <= last {
			return nil, 0, fmt.Errorf("%s needs a number above %04d", name, last)
		}
		last = number

		sql, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, 0, err
		}
		for _, r := range copiesIn(string(sql)) {
			texts[r.key()] = r.text
		}
	}
	return texts, last, nil
}

func copiesIn(sql string) []rule {
	var copies []rule
	for _, section := range strings.Split("\n"+sql, "\n"+marker)[1:] {
		name, text, _ := strings.Cut(section, "\n")
		copies = append(copies, rule{path: trimEnd(name), text: trimEnd(text)})
	}
	return copies
}

func trimEnd(text string) string { return strings.TrimRight(text, " \t\r\n") }
