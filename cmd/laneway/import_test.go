package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestImportCommand(t *testing.T) {
	t.Parallel()
	database := testkit.Database(t)
	env := []string{"DATABASE_URL=" + database}
	run(t, env, "first password\n", "user", "add", "--email", "owner@example.com", "--name", "Owner", "--password-stdin")
	const file = "What; or why,Status,Due\nTea,Limbo,01/02/2026\n"
	choices := []string{"--field", "What; or why=title", "--kind", "Limbo=doing", "--date-order", "dmy"}

	for _, step := range []struct {
		args     []string
		succeeds bool
		prints   string
	}{
		{[]string{"--owner", "nobody@example.com"}, false, "no account has the address"},
		{nil, false, "looks like the title"},
		{choices[:2], false, "Choose the date order"},
		{append([]string{"--preview"}, choices...), true, `"Limbo"  doing  1`},
		{choices, true, "Imported board 1.\n  format:   spreadsheet\n  columns:  1\n  cards:    1"},
	} {
		printed, succeeded := run(t, env, file, append([]string{"import", "-", "--owner", "owner@example.com"}, step.args...)...)
		if succeeded != step.succeeds || !strings.Contains(printed, step.prints) {
			t.Errorf("%v printed %q, want %q", step.args, printed, step.prints)
		}
	}
	testkit.Equal(t, "cards", testkit.Column[string](testkit.Connect(t, database), "SELECT title || ' ' || due_date FROM cards"), []string{"Tea 2026-02-01"})
}

func TestImportCommandTakesAnArchive(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	owner.Attach(owner.NewCard(board.Todo, "Card").ID, "plan.txt", []byte("The plan"))
	archive, path := owner.Do(fmt.Sprintf("GET /boards/%d/export?format=zip", board.ID), nil).OK().Body, filepath.Join(t.TempDir(), "board.zip")
	testkit.Check(t, os.WriteFile(path, archive, 0o600))

	for file, stdin := range map[string]string{path: "", "-": string(archive)} {
		printed, _ := run(t, []string{"DATABASE_URL=" + app.DatabaseURL}, stdin, "import", file, "--owner", owner.Email)
		// The only warning is that the original has the key.
		if !strings.Contains(printed, "files:    1\nWarning: The key BOA") || strings.Count(printed, "Warning") != 1 {
			t.Fatalf("importing %s printed %q", file, printed)
		}
		content := owner.Do(fmt.Sprintf("GET /attachments/%d/content", testkit.Value[int64](app.SQL, "SELECT max(id) FROM attachments")), nil)
		testkit.Equal(t, "the file", string(content.OK().Body), "The plan")
	}
}

func TestImportCommandMatchesPeopleAndUpdatesABoard(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	owner, ann := app.User("Owner"), app.User("Ann")
	importFile := func(file string, args ...string) {
		t.Helper()
		printed, succeeded := run(t, []string{"DATABASE_URL=" + app.DatabaseURL}, file, append([]string{"import", "-", "--owner", owner.Email}, args...)...)
		if !succeeded {
			t.Fatalf("%v printed %q", args, printed)
		}
	}
	cards := func() []string {
		return testkit.Column[string](app.SQL, "SELECT concat_ws(' ', board_id, title, assignee_ids) FROM card_summaries ORDER BY id")
	}
	const newer = "Key,Title,Status,Assignee\nA-1,Mow twice,To do,A. Lee\nA-2,Rake,To do,A. Lee\n"

	importFile("Key,Title,Status,Assignee\nA-1,Mow,To do,A. Lee\n", "--person", "A. Lee="+ann.Email)
	importFile(newer, "--into", "1", "--preview")
	testkit.Equal(t, "after a preview", cards(), []string{"1 Mow {2}"})
	importFile(newer, "--into", "1")
	testkit.Equal(t, "updated", cards(), []string{"1 Mow twice {2}", "1 Rake {2}"})

	printed, succeeded := run(t, []string{"DATABASE_URL=" + app.DatabaseURL}, newer, "import", "-", "--owner", ann.Email, "--into", "1")
	if succeeded || !strings.Contains(printed, "owner") {
		t.Errorf("an editor's import printed %q", printed)
	}
}
