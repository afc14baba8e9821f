package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	app "example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestEveryOperationIsTimedOrExcused(t *testing.T) {
	text, err := app.OpenAPI()
	testkit.Check(t, err)
	var document struct {
		Paths map[string]map[string]struct {
			ID string `json:"operationId"`
		} `json:"paths"`
	}
	testkit.Check(t, json.Unmarshal(text, &document))
	route := func(method, path string) string {
		path, _, _ = strings.Cut(strings.TrimPrefix(path, "/api/v1"), "?")
		return strings.ToUpper(method) + " " + placeholder.ReplaceAllString(path, "*")
	}
	routes := map[string]string{}
	for path, methods := range document.Paths {
		for method, o := range methods {
			routes[o.ID] = route(method, path)
		}
	}

	listed := map[string]bool{}
	for _, o := range slices.Concat(reads, writes) {
		listed[o.id] = true
		if method, path, _ := splitRequest(o.request); route(method, path) != routes[o.id] {
			t.Errorf("%q is not a request of %s, whose route is %q", o.request, o.id, routes[o.id])
		}
	}
	for _, ids := range untimed {
		for id := range strings.FieldsSeq(ids) {
			if listed[id] || routes[id] == "" {
				t.Errorf("%s is excused, but is listed already or is not in the API", id)
			}
			listed[id] = true
		}
	}
	for id := range routes {
		if !listed[id] {
			t.Errorf("time %s in operation_list.go or operation_writes.go, or say in untimed why not", id)
		}
	}
}
