package testkit

import (
	"context"
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/server"
)

// Provider is an OpenID Connect provider on a loopback port.
type Provider struct {
	*mockoidc.MockOIDC

	// Down makes it hang up on every request.
	Down atomic.Bool

	replaced sync.Map // handlers, by path
}

func StartProvider(t testing.TB) *Provider {
	t.Helper()
	mock, err := mockoidc.NewServer(nil)
	Check(t, err)
	p := &Provider{MockOIDC: mock}
	var oneAtATime sync.Mutex // the mock keeps its sessions in a bare map
	Check(t, mock.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if p.Down.Load() {
				panic(http.ErrAbortHandler)
			}
			if handler, ok := p.replaced.Load(r.URL.Path); ok {
				handler.(http.HandlerFunc)(w, r) //nolint:forcetypeassert // Replace stores nothing else
				return
			}
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
			next.ServeHTTP(w, r)
		})
	}))
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	Check(t, err)
	Check(t, mock.Start(listener, nil))
	t.Cleanup(func() { _ = mock.Server.Close() })
	return p
}

// Replace has a handler answer in place of one of the provider's endpoints, such as mockoidc.TokenEndpoint.
func (p *Provider) Replace(path string, handler http.HandlerFunc) { p.replaced.Store(path, handler) }

// Configure is the Option that has an instance use this provider.
func (p *Provider) Configure(config *server.Config) {
	config.SignOn = account.SignOnSettings{Issuer: p.Issuer(), ClientID: p.ClientID, ClientSecret: p.ClientSecret, Label: "Example"}
}

// A Trip is a sign-on that has been to the provider, and is not finished yet.
type Trip struct {
	Request url.Values // what the provider was asked
	Cookie  *http.Cookie
	Answer  account.SignOnAnswer
}

// Visit starts a sign-on, and signs in at the provider as someone whose ID token has these claims.
// Those under "userinfo" are what the endpoint of that name gives.
func (p *Provider) Visit(c *Client, start, claims JSON) Trip {
	c.T.Helper()
	reply := c.Do("POST /auth/sso/start", api.JSON(start))
	request, err := http.NewRequestWithContext(c.T.Context(), http.MethodGet, Decode[account.SignOnRedirect](reply).URL, nil)
	Check(c.T, err)
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	Check(c.T, err)

	p.QueueUser(visitor(claims))
	response, err := c.instance.http.Transport.RoundTrip(request)
	Check(c.T, err)
	defer response.Body.Close()
	back, err := response.Location()
	Check(c.T, err)
	return Trip{
		Request: request.URL.Query(), Cookie: cookie,
		Answer: account.SignOnAnswer{Code: back.Query().Get("code"), State: back.Query().Get("state")},
	}
}

func (t Trip) Finish(c *Client) Reply {
	c.T.Helper()
	return c.With("Cookie", t.Cookie.Name+"="+t.Cookie.Value).Do("POST /auth/sso/finish", t.Answer)
}

type visitor JSON

func (v visitor) ID() string { return "" } // Claims sets the subject

func (v visitor) Userinfo([]string) ([]byte, error) { return json.Marshal(v["userinfo"]) }

func (v visitor) Claims(_ []string, usual *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{}
	err := json.Unmarshal(api.JSON(usual), &claims)
	maps.Copy(claims, v)
	return claims, err
}
