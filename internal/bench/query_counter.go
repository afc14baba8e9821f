package main

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
)

// A queryCounter stands between an instance and PostgreSQL. The database's own statistics
// count only transactions, and seconds late.
type queryCounter struct {
	url     string
	queries atomic.Int64
}

func (env *environment) countQueries(ctx context.Context) (*queryCounter, error) {
	address, err := url.Parse(env.url)
	if err != nil {
		return nil, err
	}
	settings := address.Query()
	socketName := ".s.PGSQL." + settings.Get("port")
	database := filepath.Join(settings.Get("host"), socketName)

	dir, err := os.MkdirTemp("", "laneway-bench-")
	if err != nil {
		return nil, err
	}
	env.atCleanUp(func() { _ = os.RemoveAll(dir) })
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", filepath.Join(dir, socketName))
	if err != nil {
		return nil, err
	}
	env.atCleanUp(func() { _ = listener.Close() })

	settings.Set("host", dir)
	address.RawQuery = settings.Encode()
	counter := &queryCounter{url: address.String()}
	go func() {
		for {
			instance, err := listener.Accept()
			if err != nil {
				return
			}
			go counter.relay(instance, database)
		}
	}()
	return counter, nil
}

// relay leaves failures for the instance to report, which sees its connection close.
func (c *queryCounter) relay(instance net.Conn, socket string) {
	defer instance.Close()
	database, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer database.Close()
	go func() { _, _ = io.Copy(instance, database) }()
	c.count(io.TeeReader(instance, database))
}

// count reads a client's messages until they end. Each is a type and a length that
// includes itself, except that the first has no type.
func (c *queryCounter) count(messages io.Reader) {
	var header [5]byte
	for unread := header[1:]; ; unread = header[:] {
		if _, err := io.ReadFull(messages, unread); err != nil {
			return
		}
		if header[0] == 'Q' || header[0] == 'E' { // a simple query, or the execution of a prepared one
			c.queries.Add(1)
		}
		if _, err := io.CopyN(io.Discard, messages, int64(binary.BigEndian.Uint32(header[1:]))-4); err != nil {
			return
		}
	}
}
