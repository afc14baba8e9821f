package attachment_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"path"
	"strings"
	"testing"

	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

// fakeTrello answers for every host, and fails the test if the token reaches any but Trello's API.
func fakeTrello(t *testing.T) testkit.Option {
	trello := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent := r.Header.Get("Authorization")
		switch name := path.Base(r.URL.Path); {
		case r.Host != "api.trello.com" && (sent != "" || r.Host != "files.example.com"):
			t.Errorf("%s was called, with %q", r.Host, sent)
		case r.Host == "files.example.com":
			_, _ = io.WriteString(w, "moved")
		case sent != `OAuth oauth_consumer_key="key", oauth_token="token"`:
			http.Error(w, "invalid token", http.StatusUnauthorized)
		case name == "my plan.txt":
			_, _ = io.WriteString(w, "the plan")
		case name == "moved.txt":
			http.Redirect(w, r, "https://files.example.com/moved.txt", http.StatusFound)
		case name == "large.txt":
			_, _ = w.Write(make([]byte, 101))
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(trello.Close)
	trusted := x509.NewCertPool()
	trusted.AddCert(trello.Certificate())
	return func(c *server.Config) {
		loopback := netip.MustParseAddr("127.0.0.1")
		c.Attachments.MaxUpload = 100
		c.Outbound.Allow, c.Outbound.TLS = []netip.Prefix{netip.PrefixFrom(loopback, 32)}, &tls.Config{RootCAs: trusted, ServerName: "example.com"}
		c.Outbound.Resolve = func(context.Context, string, string) ([]netip.Addr, error) { return []netip.Addr{loopback}, nil }
		c.Outbound.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, trello.Listener.Addr().String())
		}
	}
}

func TestTrelloUploadsBecomeAttachments(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, fakeTrello(t))
	t.Cleanup(app.SQL.CheckInvariants)
	owner := app.User("Owner")
	const at = "https://trello.com/1/cards/a1/attachments/b2/download/"
	elsewhere := strings.Replace(at, "trello.com", "trello.com.example.com", 1) + "x.txt"
	upload := func(name string) testkit.JSON {
		return testkit.JSON{"name": "File", "url": at + name, "isUpload": true}
	}
	report := testkit.Call[transfer.ImportReport](owner, "POST /imports", testkit.JSON{"lists": []testkit.JSON{{"id": "a"}}, "cards": []testkit.JSON{
		{"id": "1", "idList": "a", "desc": "![](" + at + "my%20plan.txt) [x](" + elsewhere + ")", "attachments": []testkit.JSON{upload("my plan.txt"), upload("gone.txt")}},
		{"id": "2", "idList": "a", "closed": true, "attachments": []testkit.JSON{upload("moved.txt"), upload("large.txt")}},
	}})
	testkit.Equal(t, "files at Trello", report.TrelloFiles, 4)
	route := fmt.Sprintf("POST /boards/%d/trello-files", report.BoardID)

	owner.Do(route, attachment.TrelloFetch{Key: "key", Token: "wrong"}).Refused(http.StatusUnprocessableEntity, "invalid")
	for _, attached := range []int{2, 0} {
		testkit.Equal(t, "reply", testkit.Call[attachment.TrelloFetched](owner, route, attachment.TrelloFetch{Key: "key", Token: "token"}), attachment.TrelloFetched{
			Attached: attached, Failed: []attachment.TrelloFailure{
				{CardNumber: 1, Name: "gone.txt", Reason: "Trello answered 404 Not Found."},
				{CardNumber: 2, Name: "large.txt", Reason: "The file is larger than 100 B."},
			},
		})
	}
	ids := testkit.Column[int64](app.SQL, "SELECT id FROM attachments ORDER BY id")
	testkit.Equal(t, "files", testkit.Column[string](app.SQL, "SELECT name || ' ' || size FROM attachments ORDER BY id"), []string{"my plan.txt 8", "moved.txt 5"})
	testkit.Equal(t, "descriptions", testkit.Column[string](app.SQL, "SELECT description FROM cards ORDER BY number"), []string{
		fmt.Sprintf("![](attachment:%d) [x](%s)\n\n### Attachments\n\n- [File](attachment:%[1]d)\n- [File](%[3]sgone.txt)", ids[0], elsewhere, at),
		fmt.Sprintf("### Attachments\n\n- [File](attachment:%d)\n- [File](%slarge.txt)", ids[1], at),
	})
}
