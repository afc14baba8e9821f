package api

import (
	"bytes"
	"encoding/json"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
)

// Document describes the operations, for a server reached at serverURL. Call it only once.
func (a *API) Document(serverURL string) ([]byte, error) {
	config := humaConfig()
	config.Components.Schemas = a.schemas
	whole := humago.New(http.NewServeMux(), config)
	for _, add := range a.operations {
		add(whole)
	}
	document := whole.OpenAPI()
	addExamples(document)
	document.Servers = []*huma.Server{{URL: serverURL}}

	var copied any
	decoder := json.NewDecoder(bytes.NewReader(JSON(document)))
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
