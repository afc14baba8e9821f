package upgrade_test

import (
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	encryptionKey = "a key that seals nothing but test data"
	publicURL     = "http://laneway.example.com"
	analystLogin  = "reports"
)

// A release is a folder of testdata.
type release struct {
	Name string `json:"-"`
	// These were shown once, and are stored only hashed or sealed.
	APIToken, Invitation, ResetLink, WebhookSecret, Cookie string

	RepeatableRoute string // a create that was sent with an Idempotency-Key
	RepeatableCard  int64
	LinkedCard      int64  // the card of the first issue
	GitHubHost      string // for which the token is sealed
	Issuer          string // of single sign-on
	Issues          []fakegithub.Issue
	Webhooks        []int64 // the first is paused, with deliveries that are due
}

func (r release) path(name string) string { return filepath.Join("testdata", r.Name, name) }

func (r release) read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(r.path(name))
	testkit.Check(t, err)
	return data
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	folders, err := os.ReadDir("testdata")
	testkit.Check(t, err)
	for _, folder := range folders {
		t.Run(folder.Name(), func(t *testing.T) {
			r := release{Name: folder.Name()}
			testkit.Check(t, json.Unmarshal(r.read(t, "release.json"), &r)) //nolint:musttag // only this test reads the file
			test(t, r)
		})
	}
}

func emailOf(name string) string { return strings.ToLower(name) + "@example.com" }

func analystURL(t *testing.T, databaseURL, password string) string {
	t.Helper()
	address, err := url.Parse(databaseURL)
	testkit.Check(t, err)
	address.User = url.UserPassword(analystLogin, password)
	return address.String()
}

// dropAnalystAfter is needed because all tests share the cluster's roles.
func dropAnalystAfter(t *testing.T, databaseURL string) {
	t.Helper()
	sql := testkit.Connect(t, databaseURL)
	t.Cleanup(func() { sql.Exec("DROP ROLE " + analystLogin) })
}

func run(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	output, err := cmd.Output()
	testkit.Check(t, err)
	return strings.TrimSpace(string(output))
}

func runPostgres(t *testing.T, name string, args ...string) {
	t.Helper()
	program, err := localpg.Program(name)
	testkit.Check(t, err)
	run(t, "", program, args...)
}
