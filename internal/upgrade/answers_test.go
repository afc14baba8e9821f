package upgrade_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

// An answer is one line of a .jsonl file. The question is a route, or SQL if the analyst asks it.
type answer struct {
	Who      string `json:"who"`
	Question string `json:"question"`
	Value    any    `json:"value"`
}

// An asker puts questions to one server.
type asker struct {
	t       *testing.T
	app     *testkit.Instance
	analyst testkit.SQL
	clients map[string]*testkit.Client
}

func newAsker(t *testing.T, app *testkit.Instance, analystURL string) asker {
	return asker{t: t, app: app, analyst: testkit.Connect(t, analystURL), clients: map[string]*testkit.Client{}}
}

func (a asker) as(who string) *testkit.Client {
	if a.clients[who] == nil {
		a.clients[who] = a.app.SignIn(emailOf(who), testkit.Password)
	}
	return a.clients[who]
}

func (a asker) ask(who, question string) any {
	a.t.Helper()
	if who == analystLogin {
		return testkit.Value[any](a.analyst, "SELECT coalesce(jsonb_agg(r), '[]') FROM ("+question+") r")
	}
	reply := a.as(who).Do(question, nil)
	switch {
	case reply.Status == http.StatusNotFound || reply.Status == http.StatusForbidden:
		return float64(reply.Status)
	case strings.HasPrefix(reply.Header.Get("Content-Type"), "text/csv"):
		return rowsByHeader(a.t, reply.Body)
	}
	return testkit.Decode[any](reply)
}

func rowsByHeader(t *testing.T, file []byte) any {
	lines, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(file, []byte("\ufeff")))).ReadAll()
	testkit.Check(t, err)
	rows := []any{}
	for _, line := range lines[1:] {
		row := JSON{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

// check asks every question in one of the release's files again.
func (a asker) check(r release, file string) {
	a.t.Helper()
	for line := range bytes.Lines(r.read(a.t, file)) {
		var recorded answer
		testkit.Check(a.t, json.Unmarshal(line, &recorded))
		got := a.ask(recorded.Who, recorded.Question)
		amend(r, recorded)
		amendExportedKeys(r, a.app.SQL, recorded)
		testkit.Equal(a.t, recorded.Who+" asks "+recorded.Question, withoutNewFields(got, recorded.Value), recorded.Value)
	}
}

// withoutNewFields drops the fields that the recorded value lacks, since any reply may gain some.
func withoutNewFields(got, recorded any) any {
	switch got := got.(type) {
	case JSON:
		if recorded, ok := recorded.(JSON); ok {
			kept := JSON{}
			for key := range recorded {
				if value, ok := got[key]; ok {
					kept[key] = withoutNewFields(value, recorded[key])
				}
			}
			return kept
		}
	case []any:
		recorded, _ := recorded.([]any)
		for i := range min(len(got), len(recorded)) {
			got[i] = withoutNewFields(got[i], recorded[i])
		}
	}
	return got
}

// eachObject visits every object in a JSON value.
func eachObject(value any, visit func(JSON)) {
	switch value := value.(type) {
	case JSON:
		visit(value)
		for _, inner := range value {
			eachObject(inner, visit)
		}
	case []any:
		for _, inner := range value {
			eachObject(inner, visit)
		}
	}
}
