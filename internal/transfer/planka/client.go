package planka

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"sync/atomic"

	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/transfer/draft"
)

// All of a board's records are held in memory.
const (
	maxRecords     = 500_000
	maxRecordBytes = 100 << 20
)

// A Login is kept for one fetch. It has an API key, or a username and a password.
type Login struct {
	Address                    string // of the board, as a browser shows it
	APIKey, Username, Password string
}

type client struct {
	http           *http.Client
	base, boardID  string
	apiKey, token  string
	records, bytes atomic.Int64
}

var boardPath = regexp.MustCompile(`^(.*)/boards/(\d{1,20})/?$`)

func newClient(guarded *http.Client, login Login) (*client, error) {
	address, err := url.Parse(login.Address)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.Host == "" || !boardPath.MatchString(address.Path) {
		return nil, draft.Unreadable("Open the board in Planka, and copy its address, such as https://planka.example.com/boards/1357158568008091264.")
	}
	parts := boardPath.FindStringSubmatch(address.EscapedPath())
	if parts == nil {
		return nil, errNotPlanka
	}
	// A redirect would carry the password or the key to wherever it points.
	staying := *guarded
	staying.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{http: &staying, base: address.Scheme + "://" + address.Host + parts[1], boardID: parts[2], apiKey: login.APIKey}, nil
}

var errNotPlanka = draft.Unreadable("What answers at that address is not Planka's API. Check the address, and that no sign-in page stands before it.")

func (c *client) signIn(ctx context.Context, login Login) error {
	if c.apiKey != "" {
		return nil
	}
	var reply struct {
		Token string `json:"item"`
	}
	err := c.call(ctx, http.MethodPost, "/api/access-tokens", map[string]string{"emailOrUsername": login.Username, "password": login.Password}, &reply)
	c.token = reply.Token
	return err
}

// signOut ends the session that signIn began, even if the caller has gone.
func (c *client) signOut(ctx context.Context) {
	if c.token != "" {
		_ = c.call(context.WithoutCancel(ctx), http.MethodDelete, "/api/access-tokens/me", nil, &struct{}{}) // it expires in any case
	}
}

func (c *client) get(ctx context.Context, path string, reply any) error {
	return c.call(ctx, http.MethodGet, path, nil, reply)
}

func (c *client) call(ctx context.Context, method, path string, body map[string]string, reply any) error {
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body) // strings always encode
	}
	content, err := c.open(ctx, c.http, method, path, encoded)
	if err != nil {
		return err
	}
	defer content.Close()
	text, err := io.ReadAll(content)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge || c.bytes.Add(int64(len(text))) > maxRecordBytes || c.records.Add(int64(bytes.Count(text, []byte("{"))+bytes.Count(text, []byte(","))/10)) > maxRecords:
		return draft.Unreadable("The board is too large to fetch. It may have 500,000 records in 100 MB, and 32 MB of open cards.")
	case err != nil:
		return unreachable(ctx, err)
	case json.Unmarshal(text, reply) != nil:
		return errNotPlanka
	}
	return nil
}

func (c *client) open(ctx context.Context, through *http.Client, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return nil, errNotPlanka
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.apiKey != "" {
		request.Header.Set("X-Api-Key", c.apiKey)
	} else if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
		request.Header.Set("Cookie", "accessToken="+c.token) // downloads take only this
	}
	reply, err := through.Do(request)
	if err != nil {
		return nil, unreachable(ctx, err)
	} else if reply.StatusCode == http.StatusOK {
		return reply.Body, nil
	}
	_ = reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusUnauthorized, http.StatusBadRequest:
		return nil, draft.Unreadable("Planka refused the sign-in. Check the username and the password, or the API key.")
	case http.StatusForbidden:
		return nil, draft.Unreadable("Planka wants more than a password, such as single sign-on, a code or accepting its terms. Use an API key.")
	case http.StatusNotFound:
		return nil, draft.Unreadable("Planka has no such board, or this account cannot see it.")
	}
	return nil, draft.Unreadable("Planka answered with the status %d. Check the address, and try again.", reply.StatusCode)
}

// unreachable gives no detail, which could describe the server's network.
func unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if errors.Is(err, outbound.ErrNotPublic) {
		return draft.Unreadable("Planka cannot be reached: %s.", outbound.ErrNotPublic)
	}
	return draft.Unreadable("Planka cannot be reached, or took too long. Check the address and its certificate, and try again.")
}
