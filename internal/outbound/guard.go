package outbound

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
)

// ErrNotPublic does not name the address, which would let users read the network's private DNS.
var ErrNotPublic = errors.New("the address is not public, and --allow-outbound does not list it")

var (
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	globalIPv6 = netip.MustParsePrefix("2000::/3") // leaves out loopback, unique-local, link-local and multicast
	reserved   = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this network
		netip.MustParsePrefix("10.0.0.0/8"),       // private
		netip.MustParsePrefix("100.64.0.0/10"),    // carrier-grade NAT
		netip.MustParsePrefix("127.0.0.0/8"),      // loopback
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host services
		netip.MustParsePrefix("169.254.0.0/16"),   // link-local, with clouds' metadata services
		netip.MustParsePrefix("172.16.0.0/12"),    // private
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("192.168.0.0/16"),   // private
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarking
		netip.MustParsePrefix("224.0.0.0/3"),      // multicast, future use and broadcast
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, with Teredo tunnels
		netip.MustParsePrefix("2002::/16"),        // 6to4 tunnels
	}
)

// connect dials the very addresses that it has checked, so a name cannot change its answer in between.
func (o Options) connect(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := o.addressesOf(ctx, host)
	if err != nil {
		return nil, err
	}
	err = ErrNotPublic
	for _, address := range addresses {
		if !o.permits(address) {
			continue
		}
		var conn net.Conn
		if conn, err = o.Dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

func (o Options) addressesOf(ctx context.Context, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address}, nil
	}
	return o.Resolve(ctx, "ip", host)
}

func (o Options) permits(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	holds := func(network netip.Prefix) bool { return network.Contains(address) }
	public := (address.Is4() || holds(globalIPv6)) && !slices.ContainsFunc(reserved, holds)
	return public || slices.ContainsFunc(o.Allow, holds)
}
