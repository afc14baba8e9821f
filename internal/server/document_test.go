package server_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

type documentedBody struct {
	Content map[string]struct {
		Example any `json:"example"`
	} `json:"content"`
}

type documentedOperation struct {
	ID        string                    `json:"operationId"`
	Summary   string                    `json:"summary"`
	Request   documentedBody            `json:"requestBody"`
	Responses map[string]documentedBody `json:"responses"`
}

var openAPI = sync.OnceValues(server.OpenAPI)

// documentedOperations are keyed by route, as in "GET /cards/{id}".
func documentedOperations(t *testing.T) map[string]documentedOperation {
	t.Helper()
	text, err := openAPI()
	testkit.Check(t, err)
	var document struct {
		Paths map[string]map[string]documentedOperation `json:"paths"`
	}
	testkit.Check(t, json.Unmarshal(text, &document))

	operations := map[string]documentedOperation{}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			operations[strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api/v1")] = operation
		}
	}
	return operations
}

func TestEveryOperationIsFitForAnSDK(t *testing.T) {
	t.Parallel()
	for route, op := range documentedOperations(t) {
		if !regexp.MustCompile(`^[a-z][A-Za-z]+$`).MatchString(op.ID) || op.Summary == "" || len(op.Responses) < 2 {
			t.Errorf("%s needs a readable id, a summary and its errors", route)
		}
		op.Responses["the request"] = op.Request
		for name, body := range op.Responses {
			for mediaType, media := range body.Content {
				if (mediaType == "application/json" || mediaType == "application/problem+json") && media.Example == nil {
					t.Errorf("%s has no example for %s", route, name)
				}
			}
		}
	}
}
