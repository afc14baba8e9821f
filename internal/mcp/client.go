package mcp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"example.com/laneway/internal/api"
)

// A client calls the API for one use of a tool. A tool reads all that it needs before it writes, so that an error
// never follows a change that was made.
type client struct {
	Options

	header http.Header
	boards map[int64]*board // those read so far
}

func newClient(options Options, authorization string) *client {
	header := http.Header{"Authorization": {authorization}, "Content-Type": {"application/json"}}
	return &client{Options: options, header: header, boards: map[int64]*board{}}
}

// once gives the client's write a key, unless that is empty. The API's keys are a user's, and models think of the same
// ones. So the token is mixed in, or two agents of one person would be told that they took the same card.
func (c *client) once(r repeatable) *client {
	if r.IdempotencyKey != "" {
		c.header.Set("Idempotency-Key", fmt.Sprintf("%x", sha256.Sum256([]byte(c.header.Get("Authorization")+" "+r.IdempotencyKey))))
	}
	return c
}

// A query holds a URL's parameters. Zero values are left out, and a slice is a list.
type query map[string]any

func (q query) encode() string {
	values := url.Values{}
	for name, given := range q {
		switch value := reflect.ValueOf(given); {
		case value.Kind() == reflect.Slice:
			for _, item := range value.Seq2() {
				values.Add(name, fmt.Sprint(item))
			}
		case !value.IsZero():
			values.Set(name, fmt.Sprint(reflect.Indirect(value)))
		}
	}
	return values.Encode()
}

func get[T any](ctx context.Context, c *client, path string, q query) (T, error) {
	return send[T](ctx, c, http.MethodGet, path+"?"+q.encode(), nil)
}

// send returns the operation's reply, or a *refusalError.
func send[T any](ctx context.Context, c *client, method, path string, body any) (result T, err error) {
	var content []byte
	if body != nil {
		content = api.JSON(body)
	}
	request, err := http.NewRequestWithContext(ctx, method, api.Prefix+path, bytes.NewReader(content))
	if err != nil {
		return result, err
	}
	request.Header = c.header

	reply := &recordedReply{header: http.Header{}}
	c.API.ServeHTTP(reply, request)
	if method == http.MethodGet { // the reply to a write that has committed cannot be refused
		if err := api.Hold(ctx, reply.Len()); err != nil {
			return result, err
		}
	}
	if reply.status < http.StatusMultipleChoices {
		err = json.Unmarshal(reply.Bytes(), &result)
		return result, err
	}
	refusal := &refusalError{retryAfter: reply.header.Get("Retry-After")}
	if err := json.Unmarshal(reply.Bytes(), &refusal.problem); err != nil {
		return result, err
	}
	return result, refusal
}

type recordedReply struct {
	bytes.Buffer

	header http.Header
	status int
}

func (r *recordedReply) Header() http.Header    { return r.header }
func (r *recordedReply) WriteHeader(status int) { r.status = status }

// A refusalError is the API's problem, worded so that an agent can tell what to do next.
type refusalError struct {
	problem    api.Problem
	retryAfter string
}

func (e *refusalError) Error() string {
	lines := []string{e.problem.Code + ": " + e.problem.Detail}
	if len(e.problem.Clashes) > 0 {
		lines = append(lines, "Read the card again, and redo the edit from its new version. These parts clash: "+readableJSON(e.problem.Clashes))
	}
	if e.retryAfter != "" {
		lines = append(lines, "Try again in "+e.retryAfter+" s.")
	}
	return strings.Join(lines, "\n")
}
