package server_test

import (
	"bufio"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/transfer"
)

// A site is an instance behind a real nginx, which runs the manual's sample file.
type site struct {
	*testkit.Instance

	transport *http.Transport
}

func startSite(t *testing.T, trusted ...netip.Prefix) site {
	t.Parallel()
	dir := t.TempDir()
	transport := writeCertificate(t, dir)
	var public url.URL
	app := testkit.Start(t, func(c *server.Config) {
		public = url.URL{Scheme: "https", Host: startNginx(t, dir, c.PublicURL.Host), Path: "/boards"}
		c.PublicURL, c.TrustedProxies = public, trusted
	})
	return site{testkit.Remote(t, public.String(), app.DatabaseURL, transport), transport}
}

// startNginx changes only what an operator would: the addresses and the certificate.
func startNginx(t *testing.T, dir, upstream string) (address string) {
	sample, err := os.ReadFile("../../docs/deploy/nginx.conf")
	testkit.Check(t, err)
	nginx := testkit.StartDaemon(t, "nginx", "event method", func(port int) []string {
		ours := strings.NewReplacer("127.0.0.1:8080", upstream, "listen 443", fmt.Sprint("listen 127.0.0.1:", port), "/etc/ssl/example.com", dir)
		config := "daemon off; master_process off; pid nginx.pid; error_log stderr notice; events {} http { access_log off;\n"
		for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
			config += fmt.Sprintf("%s_temp_path %[1]s;\n", kind)
		}
		testkit.Check(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config+ours.Replace(string(sample))+"}"), 0o600))
		return []string{"-e", "stderr", "-p", dir, "-c", "nginx.conf"}
	})
	return fmt.Sprint("127.0.0.1:", nginx.Port)
}

// writeCertificate borrows httptest's, and returns a transport that trusts it.
func writeCertificate(t *testing.T, dir string) *http.Transport {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	testkit.Check(t, err)
	for name, block := range map[string]*pem.Block{
		"fullchain.pem": {Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}, "privkey.pem": {Type: "PRIVATE KEY", Bytes: key},
	} {
		testkit.Check(t, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(block), 0o600))
	}
	return lender.Client().Transport.(*http.Transport).Clone()
}

// from is a stranger at another loopback address than nginx's own.
func (s site) from(t *testing.T, address string) *testkit.Client {
	transport := s.transport.Clone()
	transport.DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}).DialContext
	return testkit.Remote(t, s.URL, s.DatabaseURL, transport).Anonymous()
}

func TestNginxServesTheAppUnderASubPath(t *testing.T) {
	site := startSite(t)
	stranger := site.Anonymous()
	page := string(stranger.DoAtRoot("GET /boards/1?card=2", nil).OK().Body)
	stranger.DoAtRoot("GET ", nil).OK() // with no final slash

	assets := regexp.MustCompile(`(?:src|href)="([^"]*assets/[^"]*)"`).FindAllStringSubmatch(page, -1)
	base := regexp.MustCompile(`<base href="([^"]*)"`).FindStringSubmatch(page)
	if len(assets) == 0 || base == nil {
		t.Fatalf("the page names no assets; if the web app is not built, run: make build\n%s", page)
	}
	testkit.Equal(t, "the page's base", base[1], "/boards/")
	for _, asset := range assets {
		reply := stranger.DoAtRoot("GET "+strings.TrimPrefix(asset[1], "."), nil).OK()
		testkit.Equal(t, asset[1]+" is kept for good", strings.Contains(reply.Header.Get("Cache-Control"), "immutable"), true)
	}
	stranger.DoAtRoot("GET /readyz", nil).OK()
}

func TestNginxPassesTheCookieAndTheSocket(t *testing.T) {
	site := startSite(t)
	owner := site.User("Owner")
	testkit.Equal(t, "the cookie's path, and that it is secure", []any{owner.Cookie.Path, owner.Cookie.Secure}, []any{"/boards/api/v1/auth", true})
	browser := site.Anonymous().With("Cookie", owner.Cookie.Name+"="+owner.Cookie.Value)
	browser.With("Origin", strings.TrimSuffix(site.URL, "/boards")).Do("POST /auth/refresh", nil).OK()
	browser.With("Origin", "https://example.org").Do("POST /auth/refresh", nil).Refused(http.StatusForbidden, "cross_origin")

	board := owner.NewBoard("Board")
	socket, _ := owner.Watch(board.ID)
	card := owner.NewCard(board.Todo, "a")
	testkit.Equal(t, "the change that was heard", socket.Expect("changed").CardIDs, []int64{card.ID})
}

func TestNginxPassesLargeFilesAndAnImportsProgress(t *testing.T) {
	site := startSite(t)
	owner := site.User("Owner")
	attached := owner.Attach(owner.NewCard(owner.NewBoard("Board").Todo, "a").ID, "large", []byte(strings.Repeat("0123456789", 300_000)))
	part := owner.With("Range", "bytes=2000003-2000005").Do(fmt.Sprintf("GET /attachments/%d/content", attached.ID), nil)
	testkit.Equal(t, "part of a file", fmt.Sprint(part.Status, " ", string(part.Body)), "206 345")

	const cards = 30 // of 100 kB each, where nginx's own limit is 1 MB
	file := "Title,Status,Description\n" + strings.Repeat("A card,To do,"+strings.Repeat("long text ", 10_000)+"\n", cards)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, site.URL+"/api/v1/imports/stream", strings.NewReader(file))
	testkit.Check(t, err)
	request.Header.Set("Authorization", "Bearer "+owner.Token)

	release := site.SQL.HoldNewCards()
	response, err := (&http.Client{Transport: site.transport, Timeout: 6 * testkit.Patience}).Do(request)
	testkit.Check(t, err)
	defer response.Body.Close()
	testkit.Equal(t, "the status", response.StatusCode, http.StatusOK)

	var events []transfer.ImportEvent
	for lines := bufio.NewScanner(response.Body); lines.Scan(); release() { // so the first line came while the import was held
		var event transfer.ImportEvent
		testkit.Check(t, json.Unmarshal(lines.Bytes(), &event))
		events = append(events, event)
	}
	if len(events) < 2 || events[0].Progress == nil || events[len(events)-1].Report == nil {
		t.Fatalf("got %+v, want progress and then a report", events)
	}
	testkit.Equal(t, "cards imported", events[len(events)-1].Report.Cards, cards)
}

func TestForwardedAddressesCountOnlyFromATrustedProxy(t *testing.T) {
	for name, test := range map[string]struct {
		trusted   []netip.Prefix
		bystander int
	}{
		"trusted":     {[]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}, http.StatusOK},
		"not trusted": {nil, http.StatusTooManyRequests}, // every client is nginx
	} {
		t.Run(name, func(t *testing.T) {
			site := startSite(t, test.trusted...)
			email := site.User("Owner").Email
			signIn := func(c *testkit.Client, password string) int {
				return c.Do("POST /auth/login", JSON{"email": email, "password": password}).Status
			}

			guesser, guesses := site.from(t, "127.0.0.2"), 0
			testkit.Eventually(t, "the guesser is stopped", func() bool {
				guesses++
				forged := fmt.Sprintf("192.0.2.%d, 127.0.0.3, 127.0.0.1", guesses)
				return signIn(guesser.With("X-Forwarded-For", forged), "a wrong password") == http.StatusTooManyRequests
			})
			testkit.Equal(t, "guesses, though each forged another address", guesses, 11)
			testkit.Equal(t, "someone at an address that was forged", signIn(site.from(t, "127.0.0.3"), testkit.Password), test.bystander)
		})
	}
}
