package server

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// behindProxies sets a request's address to its client's. Each proxy appends its own peer to
// X-Forwarded-For, so the list is believed from the right, and only as far as proxies that we trust.
func behindProxies(trusted []netip.Prefix, next http.Handler) http.Handler {
	if len(trusted) == 0 {
		return next
	}
	isTrusted := func(address netip.Addr) bool {
		return slices.ContainsFunc(trusted, func(network netip.Prefix) bool { return network.Contains(address.Unmap()) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		client := clientOf(r)
		for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
			address, err := netip.ParseAddr(strings.TrimSpace(hop))
			if err != nil || !isTrusted(client) {
				break
			}
			client = address
		}
		r.RemoteAddr = netip.AddrPortFrom(client, 0).String()
		next.ServeHTTP(w, r)
	})
}

func clientOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.Addr()
}
