package outbound_test

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/laneway/internal/outbound"
)

const public = "203.0.113.7"

// network stands in for DNS and the wire: whatever is dialled, the test's own server answers.
type network struct {
	names   map[string][]string
	dialled []string
	client  *http.Client
}

func newNetwork(t *testing.T, handler http.HandlerFunc, allow ...string) *network {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	n := &network{names: map[string][]string{"public.test": {public}}}
	options := outbound.Options{
		Resolve: func(_ context.Context, _, host string) (addresses []netip.Addr, _ error) {
			for _, address := range n.names[host] {
				addresses = append(addresses, netip.MustParseAddr(address))
			}
			return addresses, nil
		},
		Dial: func(ctx context.Context, _, address string) (net.Conn, error) {
			n.dialled = append(n.dialled, address)
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		},
	}
	for _, prefix := range allow {
		options.Allow = append(options.Allow, netip.MustParsePrefix(prefix))
	}
	n.client = outbound.NewClient(options)
	return n
}

func (n *network) get(url string) error {
	n.client.CloseIdleConnections()
	reply, err := n.client.Get(url)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	_, err = io.Copy(io.Discard, reply.Body)
	return err
}

func (n *network) expect(t *testing.T, url string, want error, dialled ...string) {
	t.Helper()
	n.dialled = nil
	if err := n.get(url); !errors.Is(err, want) || !slices.Equal(n.dialled, dialled) {
		t.Errorf("%s gave %v after dialling %v; want %v after %v", url, err, n.dialled, want, dialled)
	}
}

func answer(http.ResponseWriter, *http.Request) {}

func TestOnlyPublicAddressesAreDialled(t *testing.T) {
	n := newNetwork(t, answer)
	for address := range strings.FieldsSeq(`
		0.0.0.0 0.1.2.3 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.8 192.168.1.1
		198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 fc00::1 fd12::1 fe80::1 fe80::1%eth0 fec0::1 ff02::1
		::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::127.0.0.1 64:ff9b::10.0.0.1%eth0 64:ff9b:1::1 2002:a00:1:: 2001::1`) {
		n.names["inner.test"] = []string{address}
		n.expect(t, "http://inner.test", outbound.ErrNotPublic)
		n.expect(t, "http://"+net.JoinHostPort(strings.ReplaceAll(address, "%", "%25"), "80"), outbound.ErrNotPublic)
	}
	for _, address := range []string{public, "2001:db8::1", "64:ff9b::cb00:7107"} {
		n.names["mixed.test"] = []string{"10.0.0.1", address}
		n.expect(t, "http://mixed.test", nil, net.JoinHostPort(address, "80"))
	}
}

func TestTheOperatorCanAllowANetwork(t *testing.T) {
	n := newNetwork(t, answer, "10.1.0.0/16")
	n.expect(t, "http://10.1.2.3", nil, "10.1.2.3:80")
	n.expect(t, "http://[::ffff:10.1.2.3]", nil, "10.1.2.3:80")
	n.expect(t, "http://10.2.0.1", outbound.ErrNotPublic)
}

func TestEveryConnectionIsCheckedAfresh(t *testing.T) {
	n := newNetwork(t, answer)
	n.expect(t, "http://public.test", nil, public+":80")
	n.names["public.test"] = []string{"10.0.0.1"}
	n.expect(t, "http://public.test", outbound.ErrNotPublic)
}

func TestRedirectsAreGuardedAndEnd(t *testing.T) {
	n := newNetwork(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
	n.expect(t, "http://public.test/?to=http://10.0.0.1", outbound.ErrNotPublic, public+":80")
	if err := n.get("http://public.test/"); err == nil || !strings.Contains(err.Error(), "too many redirects") {
		t.Errorf("a loop gave %v", err)
	}
}

func TestProxyVariablesAreIgnored(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://public.test:3128")
	newNetwork(t, answer).expect(t, "http://10.0.0.1", outbound.ErrNotPublic)
}

func TestALargeReplyFailsEvenWhenCompressed(t *testing.T) {
	n := newNetwork(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		_, _ = packed.Write(make([]byte, outbound.MaxReplyBytes+1))
		_ = packed.Close()
	})
	if err := n.get("http://public.test"); !errors.As(err, new(*http.MaxBytesError)) {
		t.Errorf("got %v, want a reply that is too large", err)
	}
}

func TestASilentHostTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		defer theirs.Close()
		n := network{client: outbound.NewClient(outbound.Options{
			Dial: func(context.Context, string, string) (net.Conn, error) { return ours, nil },
		})}
		if err := n.get("http://" + public); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want a timeout", err)
		}
	})
}
