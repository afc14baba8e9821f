// Package limit shares an instance's scarce resources between its clients.
package limit

import (
	"context"
	"net/netip"
)

// A Client is whom work is counted against: a user or, before sign-in, the network that a request
// comes from. The zero Client is the server's own background work.
type Client struct {
	user     int64
	board    int64
	network  netip.Prefix
	sockets  bool
	visitors bool
}

func User(id int64) Client { return Client{user: id} }

// Board is for work that several users of a board wait for together.
func Board(id int64) Client { return Client{board: id} }

// Sockets is for keeping open screens current, which must not wait behind background work.
func Sockets() Client { return Client{sockets: true} }

// Visitors is everyone who holds a public link. They have one share between them, however many they are.
func Visitors() Client { return Client{visitors: true} }

// Anonymous is the client at remoteAddr, a host and port, who has not signed in.
func Anonymous(remoteAddr string) Client { return Client{network: Network(remoteAddr)} }

// Network is the address itself for IPv4. One IPv6 subscriber has a whole /64 to call from.
func Network(remoteAddr string) netip.Prefix {
	remote, _ := netip.ParseAddrPort(remoteAddr)
	address := remote.Addr().Unmap()
	network, _ := address.Prefix(min(64, address.BitLen()))
	return network
}

type clientKey struct{}

// WithClient has all work done under the returned context count against client.
func WithClient(ctx context.Context, client Client) context.Context {
	return context.WithValue(ctx, clientKey{}, client)
}

func ClientOf(ctx context.Context) Client {
	client, _ := ctx.Value(clientKey{}).(Client)
	return client
}
