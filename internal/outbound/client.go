// Package outbound is the one way to call other hosts. Users choose those hosts,
// so it keeps them away from the server's own network.
package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"time"
)

const (
	// MaxReplyBytes is where reading a reply fails, counted after decompression.
	MaxReplyBytes  = 32 << 20
	requestTimeout = 30 * time.Second
	fileTimeout    = 5 * time.Minute
	connectTimeout = 5 * time.Second
	maxRedirects   = 5
)

type Options struct {
	// Allow lists networks that may be reached although they are not public.
	Allow []netip.Prefix
	// Resolve and Dial default to the system's. Dial is only ever given an address that has passed the guard.
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
	// TLS is nil to trust the system's authorities.
	TLS *tls.Config
}

// NewClient returns a client whose requests end within 30 seconds, the reply's body included.
// It ignores proxy variables, since a proxy would resolve names out of the guard's sight.
func NewClient(options Options) *http.Client {
	if options.Resolve == nil {
		options.Resolve = net.DefaultResolver.LookupNetIP
	}
	if options.Dial == nil {
		options.Dial = (&net.Dialer{Timeout: connectTimeout}).DialContext
	}
	return &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: checkRedirect,
		Transport: limitedReplies{&http.Transport{
			DialContext:            options.connect,
			TLSClientConfig:        options.TLS,
			ResponseHeaderTimeout:  requestTimeout,
			ForceAttemptHTTP2:      true,
			TLSHandshakeTimeout:    2 * connectTimeout,
			MaxResponseHeaderBytes: 64 << 10,
			MaxIdleConns:           100,
			IdleConnTimeout:        time.Minute,
		}},
	}
}

// ForFiles returns a client like one from NewClient, for a reply that may take minutes. The caller bounds its size.
func ForFiles(client *http.Client) *http.Client {
	patient := *client
	patient.Timeout = fileTimeout
	if limited, ok := client.Transport.(limitedReplies); ok {
		patient.Transport = limited.Transport
	}
	return &patient
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) > maxRedirects:
		return errors.New("too many redirects")
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("redirected from https to plain http")
	}
	return nil
}

type limitedReplies struct{ *http.Transport }

func (t limitedReplies) RoundTrip(request *http.Request) (*http.Response, error) {
	reply, err := t.Transport.RoundTrip(request)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, MaxReplyBytes)
	}
	return reply, err
}
