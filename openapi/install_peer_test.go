//go:build peers

package openapi_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func runIn(t *testing.T, folder, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = folder
	run(t, cmd)
}

// project is an empty folder but for one of the archives that `make dist` packs, and the guide's example.
func project(t *testing.T, language, file, example string) string {
	folder := t.TempDir()
	run(t, exec.CommandContext(t.Context(), "sh", "pack.sh", language, "1.2.0", folder))
	testkit.Check(t, os.WriteFile(filepath.Join(folder, file), []byte(example), 0o644))
	return folder
}

func TestPeerGoModuleInstallsAsDocumented(t *testing.T) {
	folder := project(t, "go", "main.go", guideBlock(t, "## Go", "go"))
	runIn(t, folder, guideBlock(t, "## Go", "sh")+"go build -o example .")
	if modules := read(t, folder+"/laneway-go/go.mod") + read(t, folder+"/go.sum"); strings.Contains(modules, "pgx") || strings.Contains(modules, "example.com/laneway ") {
		t.Errorf("it needs the server's modules:\n%s", modules)
	}
	checkExample(t, filepath.Join(folder, "example"))
}

func TestPeerTypeScriptPackageInstallsAsDocumented(t *testing.T) {
	folder := project(t, "typescript", "example.ts", guideBlock(t, "## TypeScript", "ts"))
	runIn(t, folder, guideBlock(t, "## TypeScript", "sh"))
	checkExample(t, "node", filepath.Join(folder, "example.js"))

	const mistakes = `
		import assert from "node:assert";
		import { connect, LanewayError } from "@laneway/client";
		assert.throws(() => connect("localhost:8080", "token"), /must start with https/);
		const problem = { status: 422, code: "invalid", detail: "Blank.", errors: [{ location: "body.cards[7]" }] };
		assert.equal(new LanewayError(problem).message, "body.cards[7]: Blank. (422 invalid)");`
	runIn(t, folder, "node --input-type=module -e '"+mistakes+"'")
}
