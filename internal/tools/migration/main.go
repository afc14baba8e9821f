// Command migration copies the SQL rules that changed into the next migration.
//
//	migration NAME     write db/migrations/NNNN_NAME.up.sql
//	migration -check   fail if that would copy anything
//
// It runs from the top of the repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const header = `-- Files are copied in order of name, so a body may call a function defined further down.
SET LOCAL check_function_bodies = off;

`

var namePattern = regexp.MustCompile(`^[a-z0-9_]+$`)

func main() {
	log.SetFlags(0)
	onlyCheck := flag.Bool("check", false, "write nothing, and fail if a rule differs from its latest copy")
	flag.Parse()

	if *onlyCheck {
		if err := check("."); err != nil {
			log.Fatal(err)
		}
		return
	}
	report, err := write(".", flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report)
}

func check(root string) error {
	changed, _, err := changedRules(root)
	if err != nil || len(changed) == 0 {
		return err
	}
	return fmt.Errorf("no migration has today's text of:%s\nrun: make migration NAME=what_changed", list(changed))
}

// write returns what to tell the person who asked.
func write(root, name string) (string, error) {
	if !namePattern.MatchString(name) {
		return "", errors.New("name the migration in lower-case letters, digits and underscores: make migration NAME=what_changed")
	}
	changed, last, err := changedRules(root)
	if err != nil {
		return "", err
	}
	if len(changed) == 0 {
		return "No function or view has changed, so no migration was written.", nil
	}

	var sql strings.Builder
	sql.WriteString(header)
	for _, r := range changed {
		fmt.Fprintf(&sql, "%s%s\n%s\n\n", marker, r.path, r.text)
	}
	path := fmt.Sprintf("%s/%04d_%s.up.sql", migrationsDir, last+1, name)
	if err := os.WriteFile(filepath.Join(root, path), []byte(sql.String()), 0o644); err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote %s from:%s", path, list(changed)), nil
}

func list(rules []rule) string {
	var lines strings.Builder
	for _, r := range rules {
		lines.WriteString("\n  " + r.path)
	}
	return lines.String()
}
