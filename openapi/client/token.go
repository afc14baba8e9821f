// Package client calls Laneway's HTTP API. `make generate` writes client.gen.go from ../openapi.json.
package client

import (
	"context"
	"net/http"
)

// WithToken sends an API token, or an access token, with every request.
func WithToken(token string) ClientOption {
	return WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+token)
		return nil
	})
}
