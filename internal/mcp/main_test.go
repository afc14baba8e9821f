package mcp_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

// An agent is the SDK's client. Its requests go to each of some instances in turn.
type agent struct {
	t         *testing.T
	token     string
	instances chan *testkit.Instance
	session   *sdk.ClientSession
}

// newAgent connects with a new API token of the user's.
func newAgent(t *testing.T, user *testkit.Client, token JSON, instances ...*testkit.Instance) *agent {
	t.Helper()
	a := &agent{t: t, instances: make(chan *testkit.Instance, len(instances))}
	a.token = testkit.Call[struct{ Token string }](user, "POST /tokens", token).Token
	for _, instance := range instances {
		a.instances <- instance
	}
	var err error
	a.session, err = sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).
		Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: instances[0].URL + "/mcp", HTTPClient: &http.Client{Transport: a}}, nil)
	testkit.Check(t, err)
	t.Cleanup(func() { _ = a.session.Close() })
	return a
}

func writer(name string) JSON { return JSON{"name": name, "scope": "write"} }

func (a *agent) RoundTrip(r *http.Request) (*http.Response, error) {
	instance := <-a.instances
	a.instances <- instance
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+a.token)
	var err error
	if r.URL, err = r.URL.Parse(instance.URL + "/mcp"); err != nil {
		return nil, err
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (a *agent) try(tool string, arguments JSON) (text string, failed bool) {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	testkit.Check(a.t, err)
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (a *agent) call(tool string, arguments JSON) (result JSON) {
	a.t.Helper()
	text, failed := a.try(tool, arguments)
	if failed {
		a.t.Fatalf("%s: %s", tool, text)
	}
	testkit.Check(a.t, json.Unmarshal([]byte(text), &result))
	return result
}

func (a *agent) refused(tool string, arguments JSON, words string) {
	a.t.Helper()
	if text, failed := a.try(tool, arguments); !failed || !strings.Contains(text, words) {
		a.t.Errorf("%s gave %s, and not an error with %s", tool, text, words)
	}
}

// expect compares those fields of a result that want, a JSON object, has. Null stands for absent.
func expect(t *testing.T, result any, want string) {
	t.Helper()
	var fields JSON
	testkit.Check(t, json.Unmarshal([]byte(want), &fields))
	for name, value := range fields {
		testkit.Equal(t, name, result.(JSON)[name], value)
	}
}

// each gives one field of every item in a list.
func each(list any, field string) (values []any) {
	for _, item := range list.([]any) {
		values = append(values, item.(JSON)[field])
	}
	return values
}

func startWithWeb(t *testing.T, options ...testkit.Option) (*testkit.Instance, *testkit.Client, testkit.Board) {
	t.Helper()
	t.Parallel()
	app := testkit.Start(t, options...)
	owner := app.User("Owner")
	return app, owner, owner.NewBoard("Web")
}
