package api

import (
	"bytes"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"
)

// Document describes the operations, for a server reached at serverURL.
func (a *API) Document(serverURL string) ([]byte, error) {
	document := *a.huma.OpenAPI()
	addExamples(&document)
	document.Servers = []*huma.Server{{URL: serverURL}}

	// The schemas also validate requests, so only a copy may be changed.
	var copied any
	decoder := json.NewDecoder(bytes.NewReader(JSON(&document)))
	decoder.UseNumber()
	if err := decoder.Decode(&copied); err != nil {
		return nil, err
	}
	standardize(copied)
	return json.MarshalIndent(copied, "", "  ")
}

// standardize turns huma's own keyword patternDescription, which words its errors, into an extension.
func standardize(node any) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			standardize(child)
		}
	case map[string]any:
		if text, ok := node["patternDescription"].(string); ok {
			delete(node, "patternDescription")
			node["x-pattern-description"] = text
		}
		for _, child := range node {
			standardize(child)
		}
	}
}
