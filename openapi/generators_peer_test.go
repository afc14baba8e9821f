//go:build peers

package openapi_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// generatorProject copies a program from testdata, and puts today's document beside it.
func generatorProject(t *testing.T, name string) string {
	folder := t.TempDir()
	testkit.Check(t, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", name))))
	document, err := server.OpenAPI()
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "openapi.json"), document, 0o644))
	return folder
}

// checkGenerated runs a program that adds a card with a label, clears its estimate, lists by two labels, and asks for a missing card.
func checkGenerated(t *testing.T, program ...string) {
	app, owner, board := testkit.StartWithBoard(t)
	bug, chore := owner.NewLabel(board, "Bug"), owner.NewLabel(board, "Chore")
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", owner.NewCards(board.Todo, "Chore", "Plain")[0], chore), nil).OK()

	arguments := slices.Concat(program[1:], []string{fmt.Sprint(board.ID), fmt.Sprint(bug), fmt.Sprint(chore)})
	output, err := asScript(exec.CommandContext(t.Context(), program[0], arguments...), app, owner).Output()
	testkit.Check(t, err)
	testkit.Equal(t, "output", string(output), "Chore\nGenerated\nnot_found\n")
	testkit.Equal(t, "estimate", owner.Card(3).Estimate, nil)
}

func TestPeerOgenMakesAClientThatRuns(t *testing.T) {
	folder := generatorProject(t, "ogen")
	// Optimizing megabytes of generated code would take most of a minute.
	runIn(t, folder, "go tool ogen -loglevel error -target api openapi.json; go build -trimpath -gcflags='program/api=-N -l' -o program .")
	checkGenerated(t, filepath.Join(folder, "program"))
}

func TestPeerHeyAPIMakesAClientThatRuns(t *testing.T) {
	folder := generatorProject(t, "hey-api")
	packages, err := filepath.Abs("node_modules")
	testkit.Check(t, err)
	testkit.Check(t, os.Symlink(packages, filepath.Join(folder, "node_modules")))
	runIn(t, folder, "node_modules/.bin/openapi-ts -i ./openapi.json -o api; node_modules/.bin/tsc")
	checkGenerated(t, "node", filepath.Join(folder, "main.js"))
}
