package testkit

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
)

// JSON is a request's body.
type JSON = map[string]any

// Client calls one instance as one user.
type Client struct {
	account.User

	T      testing.TB
	Token  string
	Cookie *http.Cookie // from signing in; sent only if a test sends it

	instance *Instance
	headers  http.Header
}

func (i *Instance) SignIn(email, password string) *Client {
	i.t.Helper()
	c := i.Anonymous()
	reply := c.Do("POST /auth/login", JSON{"email": email, "password": password})
	session := Decode[account.Session](reply)
	c.User, c.Token = session.User, session.AccessToken
	c.Cookie, _ = http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	return c
}

// On is the same user, on another instance.
func (c Client) On(i *Instance) *Client {
	c.instance = i
	return &c
}

// In is the same client, reporting to a subtest.
func (c Client) In(t testing.TB) *Client {
	c.T = t
	return &c
}

// With is the same client, sending one more header.
func (c Client) With(name, value string) *Client {
	headers := http.Header{}
	maps.Copy(headers, c.headers)
	headers.Set(name, value)
	c.headers = headers
	return &c
}

type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	t     testing.TB
	route string
}

// Do sends a request to a route below the API's prefix. A []byte body goes as it is.
func (c *Client) Do(route string, body any) Reply {
	c.T.Helper()
	method, path, _ := strings.Cut(route, " ")
	return c.DoAtRoot(method+" "+api.Prefix+path, body)
}

// DoAtRoot is Do for a route that starts at the public URL.
func (c *Client) DoAtRoot(route string, body any) Reply {
	c.T.Helper()
	raw, isRaw := body.([]byte)
	if !isRaw && body != nil {
		raw = api.JSON(body)
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.instance.URL+path, bytes.NewReader(raw))
	Check(c.T, err)
	request.Header.Set("Content-Type", "application/json")
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	maps.Copy(request.Header, c.headers)

	response, err := c.instance.http.Do(request)
	Check(c.T, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Check(c.T, err)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: text, t: c.T, route: route}
}

// Call sends a request that must succeed, and decodes the reply.
func Call[T any](c *Client, route string, body any) T {
	c.T.Helper()
	return Decode[T](c.Do(route, body))
}

func Decode[T any](r Reply) (value T) {
	r.t.Helper()
	Check(r.t, json.Unmarshal(r.OK().Body, &value))
	return value
}

func (r Reply) OK() Reply {
	r.t.Helper()
	if r.Status/100 != 2 {
		r.t.Fatalf("%s answered %d: %s", r.route, r.Status, r.Body)
	}
	return r
}

// Refused checks that the reply is a problem with this status and code.
func (r Reply) Refused(status int, code string) api.Problem {
	r.t.Helper()
	var problem api.Problem
	err := json.Unmarshal(r.Body, &problem)
	if err != nil || r.Status != status || problem.Code != code || r.Header.Get("Content-Type") != "application/problem+json" {
		r.t.Errorf("%s answered %d %.300s, want %d with code %s", r.route, r.Status, r.Body, status, code)
	}
	return problem
}
