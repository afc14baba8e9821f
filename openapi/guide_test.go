package openapi_test

import (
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

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", cmd, err, output)
	}
}

// guideBlock returns the guide's first example in a language after a heading.
func guideBlock(t *testing.T, heading, language string) string {
	t.Helper()
	_, rest, _ := strings.Cut(read(t, "../docs/scripting.md"), heading+"\n")
	_, rest, _ = strings.Cut(rest, "```"+language+"\n")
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

func TestAnErrorNamesTheItemOfABatch(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	api, err := client.New(app.URL, newToken(owner), client.WithHTTPClient(&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}))
	testkit.Check(t, err)
	for _, title := range []string{" ", ""} { // only the second has the item in its detail
		cards := []client.NewCardInColumn{{ColumnID: board.Todo, Title: "a"}, {ColumnID: board.Todo, Title: title}}
		_, err = client.Created(api.CreateCardsWithResponse(t.Context(), board.ID, nil, client.BatchCreate{Cards: cards}))
		testkit.Equal(t, "times named in "+err.Error(), strings.Count(err.Error(), "body.cards[1]"), 1)
	}
}

func TestCurlExample(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	owner := app.User("Owner")

	testkit.Check(t, asScript(exec.CommandContext(t.Context(), "sh", "-ec", guideBlock(t, "## curl", "sh")), app, owner).Run())
	card := owner.Card(1)
	testkit.Equal(t, "card", []any{card.ColumnID, card.Description, *card.DueDate}, []any{int64(2), "Before March.", "2027-02-26"})
}

func TestGoExample(t *testing.T) {
	program := filepath.Join(t.TempDir(), "example")
	run(t, exec.CommandContext(t.Context(), "go", "build", "-o", program, "./client/example"))
	checkExample(t, program)
}

func TestGuideShowsTheExamplesThatAreChecked(t *testing.T) {
	t.Parallel()
	testkit.Equal(t, "Go", guideBlock(t, "## Go", "go"), read(t, "client/example/main.go"))
	testkit.Equal(t, "TypeScript", guideBlock(t, "## TypeScript", "ts"), read(t, "typescript/example.ts"))
}
