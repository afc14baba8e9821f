package client_test

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oapi-codegen/nullable"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/openapi/client"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func newToken(user *testkit.Client) string {
	return testkit.Call[account.CreatedToken](user, "POST /tokens", testkit.JSON{"name": "Script", "scope": "write"}).Secret
}

func asScript(cmd *exec.Cmd, app *testkit.Instance, user *testkit.Client) *exec.Cmd {
	cmd.Env = append(os.Environ(), "LANEWAY_URL="+app.URL, "LANEWAY_TOKEN="+newToken(user), "no_proxy=*")
	cmd.Stderr = user.T.Output()
	return cmd
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	return string(text)
}

// guideBlock returns the guide's example in a language.
func guideBlock(t *testing.T, language string) string {
	t.Helper()
	_, rest, _ := strings.Cut(read(t, "../../docs/scripting.md"), "```"+language+"\n")
	block, _, _ := strings.Cut(rest, "```\n")
	return block
}

func TestPatchTellsUnsetFromNull(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	id := owner.NewCard(board.Todo, "a").ID
	owner.Edit(id, testkit.JSON{"estimate": 3, "due_date": "2030-03-12"})
	doer := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	api, err := client.NewClientWithResponses(app.URL, client.WithToken(newToken(owner)), client.WithHTTPClient(doer))
	testkit.Check(t, err)

	edited, err := api.EditCardWithResponse(t.Context(), id, nil, client.CardPatch{Estimate: nullable.NewNullNullable[float64]()})
	testkit.Check(t, err)
	testkit.Equal(t, "estimate cleared", edited.JSON200.Estimate.IsNull(), true)
	testkit.Equal(t, "due date", edited.JSON200.DueDate.MustGet().String(), "2030-03-12")

	stale, err := api.EditCardWithResponse(t.Context(), id, nil, client.CardPatch{Title: new("b"), Version: new(int64(9))})
	testkit.Check(t, err)
	testkit.Equal(t, "the card in the refusal", stale.ApplicationProblemJSON409.Current.Title, "a")
}

func TestCurlExample(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	owner := app.User("Owner")

	testkit.Check(t, asScript(exec.CommandContext(t.Context(), "sh", "-ec", guideBlock(t, "sh")), app, owner).Run())
	card := owner.Card(1)
	testkit.Equal(t, "card", []any{card.ColumnID, card.Description, *card.DueDate}, []any{int64(2), "Before March.", "2027-02-26"})
}

func TestGoExampleFollowsABoard(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	program := filepath.Join(t.TempDir(), "example")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "./example").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	cmd := asScript(exec.CommandContext(t.Context(), program, fmt.Sprint(board.ID)), app, owner)
	stdout, err := cmd.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	lines := bufio.NewScanner(stdout)

	lines.Scan()
	testkit.Equal(t, "first line", lines.Text(), "Following Board")
	owner.Move(1, testkit.JSON{"column_id": board.Done})
	lines.Scan()
	testkit.Equal(t, "second line", lines.Text(), fmt.Sprint("#1 Hello from Go is in column ", board.Done))
}

// The browser tests run the TypeScript one.
func TestGuideShowsTheExamplesThatAreRun(t *testing.T) {
	t.Parallel()
	testkit.Equal(t, "Go", guideBlock(t, "go"), read(t, "example/main.go"))
	testkit.Equal(t, "TypeScript", guideBlock(t, "ts"), read(t, "../../internal/web/e2e/sdk-example.ts"))
}
