package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"
)

const replyTimeout = 2 * time.Minute

// A client is one user on one kept-alive connection. It does without http.Client, whose
// goroutines would take processor time from the server that is being measured.
type client struct {
	server  server
	conn    net.Conn
	replies *bufio.Reader
	headers string
	buffer  bytes.Buffer
}

func (env *environment) connect(ctx context.Context, to server, as user) (*client, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", to.address)
	if err != nil {
		return nil, err
	}
	env.atCleanUp(func() { _ = conn.Close() })
	headers := fmt.Sprintf("Host: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\n", to.address, as.token)
	return &client{server: to, conn: conn, replies: bufio.NewReader(conn), headers: headers}, nil
}

// connectForLater makes a first request at once, since a server soon closes a connection that has made none.
func (env *environment) connectForLater(ctx context.Context, to server, as user) (*client, error) {
	c, err := env.connect(ctx, to, as)
	if err == nil {
		_, err = c.call(http.MethodGet, "/instance", nil, nil)
	}
	return c, err
}

// serveOwner starts an instance, and connects the boards' owner to it.
func (env *environment) serveOwner(ctx context.Context) (*client, error) {
	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}
	return env.connect(ctx, instance, env.team[0])
}

// call returns the time to the reply's last byte, and decodes it afterwards. Any status
// but a success is an error.
func (c *client) call(method, path string, body []byte, reply any) (time.Duration, error) {
	c.buffer.Reset()
	fmt.Fprintf(&c.buffer, "%s /api/v1%s HTTP/1.1\r\n%sContent-Length: %d\r\n\r\n%s", method, path, c.headers, len(body), body)

	began := time.Now()
	err := c.exchange(began.Add(replyTimeout))
	took := time.Since(began)
	if err == nil && reply != nil {
		err = json.Unmarshal(c.buffer.Bytes(), reply)
	}
	if err != nil {
		return 0, fmt.Errorf("%s %s: %w", method, path, err)
	}
	return took, nil
}

// exchange sends the request in the buffer, and leaves the reply's body there.
func (c *client) exchange(deadline time.Time) error {
	if err := c.conn.SetDeadline(deadline); err != nil {
		return err
	}
	if _, err := c.buffer.WriteTo(c.conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.replies, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := c.buffer.ReadFrom(response.Body); err != nil {
		return err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return refusalError{response.StatusCode, string(bytes.TrimSpace(c.buffer.Bytes()))}
	}
	return nil
}

type refusalError struct {
	status int
	body   string
}

func (e refusalError) Error() string { return fmt.Sprintf("%d: %s", e.status, e.body) }

// get is a probe that fetches path and has check judge the reply.
func get[Reply any](c *client, path string, check func(Reply) error) probe {
	return func() (float64, error) {
		var reply Reply
		took, err := c.call(http.MethodGet, path, nil, &reply)
		if err != nil {
			return 0, err
		}
		if err := check(reply); err != nil {
			return 0, fmt.Errorf("GET %s: %w", path, err)
		}
		return milliseconds(took), nil
	}
}

// card is as much of a card as the checks need.
type card struct {
	ID       int64 `json:"id"`
	ColumnID int64 `json:"column_id"`
}

// move drops a card after the anchor, or at the column's end if that is 0.
func (c *client) move(id, column, anchor int64) (time.Duration, error) {
	body := fmt.Appendf(nil, `{"column_id":%d`, column)
	if anchor != 0 {
		body = fmt.Appendf(body, `,"after_id":%d`, anchor)
	}
	var moved card
	took, err := c.call(http.MethodPost, fmt.Sprintf("/cards/%d/move", id), append(body, '}'), &moved)
	if err == nil && moved != (card{id, column}) {
		err = fmt.Errorf("moving card %d to column %d answered %+v", id, column, moved)
	}
	return took, err
}

// moveBackAndForth is a probe that moves a card to the done column, or from there to the first.
func moveBackAndForth(c *client, b *board, moved *card) probe {
	return func() (float64, error) {
		if moved.ColumnID == b.done() {
			moved.ColumnID = b.columns[0]
		} else {
			moved.ColumnID = b.done()
		}
		took, err := c.move(moved.ID, moved.ColumnID, 0)
		return milliseconds(took), err
	}
}
