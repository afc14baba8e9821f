// Package client calls Laneway's HTTP API. Start with New.
//
// The operations and types in client.gen.go are generated from the API's OpenAPI document.
package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Laneway has every operation of one server, as one user.
type Laneway struct {
	*ClientWithResponses

	server, token string
	socketClient  *http.Client
}

// New returns a client that sends the token, and retries as WithRetries describes.
// The server is where people reach it, such as https://boards.example.com.
func New(server, token string, options ...ClientOption) (*Laneway, error) {
	// A token that was read from a file ends in a newline. That, or a wrong address, would be retried like a lost connection.
	server, token = strings.TrimSpace(server), strings.TrimSpace(token)
	if u, err := url.Parse(server); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("the server's address must start with https:// or http://, and is %q", server)
	}
	l := &Laneway{server: strings.TrimRight(server, "/"), token: token}
	shareWithSocket := func(c *Client) error {
		l.socketClient, _ = c.Client.(*http.Client)
		return nil
	}
	all := append([]ClientOption{WithToken(token)}, options...)
	var err error
	l.ClientWithResponses, err = NewClientWithResponses(l.server, append(all, shareWithSocket, WithRetries())...)
	return l, err
}

// WithToken sends an API token, or an access token, with every request.
func WithToken(token string) ClientOption {
	return WithRequestEditorFn(func(_ context.Context, request *http.Request) error {
		request.Header.Set("Authorization", "Bearer "+token)
		return nil
	})
}
