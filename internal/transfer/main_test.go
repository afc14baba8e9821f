package transfer_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

func start(t *testing.T) (*testkit.Instance, *testkit.Client) {
	t.Helper()
	t.Parallel()
	app := testkit.Start(t)
	t.Cleanup(app.SQL.CheckInvariants)
	return app, app.User("Owner")
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	file, err := os.ReadFile(path)
	testkit.Check(t, err)
	return file
}

func fixture(t *testing.T) []byte {
	t.Helper()
	return readFile(t, "testdata/trello.json")
}

func importBoard(owner *testkit.Client, query string, file any) (transfer.ImportReport, api.Board) {
	owner.T.Helper()
	report := testkit.Call[transfer.ImportReport](owner, "POST /imports?"+query, file)
	return report, testkit.Call[api.Board](owner, fmt.Sprintf("GET /boards/%d", report.BoardID), nil)
}

func boardCount(app *testkit.Instance) int {
	return testkit.Value[int](app.SQL, "SELECT count(*) FROM boards")
}

func exportBoard(as *testkit.Client, id int64, format string) []byte {
	as.T.Helper()
	return as.Do(fmt.Sprintf("GET /boards/%d/export?format=%s", id, format), nil).OK().Body
}

// describeColumns gives each one's name, kind and count.
func describeColumns(board api.Board) string {
	return strings.Join(api.Map(board.Columns, func(c api.Column) string { return fmt.Sprint(c.Name, "/", c.Kind, "/", c.Count) }), ", ")
}

func checkWarnings(t *testing.T, warnings []string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(warnings, "\n"), want) {
			t.Errorf("no warning says %q: %q", want, warnings)
		}
	}
}
