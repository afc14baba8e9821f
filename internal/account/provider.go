package account

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
)

const providerTimeout = 10 * time.Second

var (
	errProviderDown = api.NewProblem(http.StatusServiceUnavailable, "provider_unavailable",
		"The sign-on provider cannot be reached. Try again in a moment. If this goes on, the cause is in the server's log.")
	errProviderRefused = api.NewProblem(http.StatusForbidden, "sign_on_failed",
		"The provider did not confirm who you are. Try again. If this goes on, the cause is in the server's log.")
)

// provider speaks OpenID Connect. The operator chose its address, so unlike a webhook's it may be a private one.
type provider struct {
	settings    SignOnSettings
	redirectURL string
	log         *slog.Logger
	http        *http.Client
	calls       *limit.Semaphore // anyone can start a sign-on, so this bounds the requests that they can make us send
	discovered  atomic.Pointer[discovery]
}

type discovery struct {
	*oidc.Provider

	oauth oauth2.Config
}

// A challenge ties the provider's answer to the browser that asked for it.
type challenge struct {
	State    string `json:"state"`
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
}

func newProvider(settings SignOnSettings, redirectURL string, log *slog.Logger) *provider {
	return &provider{
		settings: settings, redirectURL: redirectURL, log: log,
		http: &http.Client{Timeout: providerTimeout}, calls: signInLimit(16, providerTimeout),
	}
}

// authorizationURL is where the person goes to sign in.
func (p *provider) authorizationURL(ctx context.Context, c challenge) (string, error) {
	return call(ctx, p, func(_ context.Context, d *discovery) (string, error) {
		options := append(p.refreshOptions(), oidc.Nonce(c.Nonce), oauth2.S256ChallengeOption(c.Verifier))
		return d.oauth.AuthCodeURL(c.State, options...), nil
	})
}

// identify exchanges the authorization code for the person's identity.
func (p *provider) identify(ctx context.Context, code string, c challenge) (identity, error) {
	return call(ctx, p, func(ctx context.Context, d *discovery) (identity, error) {
		token, err := d.oauth.Exchange(ctx, code, oauth2.VerifierOption(c.Verifier))
		if err != nil {
			return identity{}, p.explainExchange(ctx, err)
		}
		if algorithm, ok := sharedSecretAlgorithm(token); ok {
			problem := api.NewProblem(http.StatusForbidden, "sign_on_failed", "The provider signs with "+algorithm+
				", which Laneway does not accept. An admin has to choose a signing key at the provider, for RS256 or ES256.")
			return identity{}, p.fail(ctx, problem, problem)
		}
		who, err := d.readIDToken(ctx, token, c.Nonce)
		if err != nil {
			return identity{}, p.fail(ctx, errProviderRefused, err)
		}
		if who.Email == "" || who.EmailVerified == nil {
			who = d.withUserInfo(ctx, token, who)
		}
		who.token = token
		return who, nil
	})
}

// call runs fn against the provider. Discovery happens on first use, so that a provider which is down does not stop the
// server from starting.
func call[T any](ctx context.Context, p *provider, fn func(context.Context, *discovery) (T, error)) (nothing T, err error) {
	if p.settings.Issuer == "" {
		return nothing, api.NotFound("sign-on provider")
	}
	release, err := p.calls.Acquire(ctx, 1)
	if err != nil {
		return nothing, err
	}
	defer release()

	ctx = oidc.ClientContext(ctx, p.http)
	if p.discovered.Load() == nil {
		found, err := oidc.NewProvider(ctx, p.settings.Issuer)
		if err != nil {
			return nothing, p.fail(ctx, errProviderDown, fmt.Errorf("discover the provider: %w", err))
		}
		p.discovered.Store(&discovery{Provider: found, oauth: oauth2.Config{
			ClientID: p.settings.ClientID, ClientSecret: p.settings.ClientSecret, Endpoint: found.Endpoint(),
			RedirectURL: p.redirectURL, Scopes: p.scopes(found),
		}})
	}
	return fn(ctx, p.discovered.Load())
}

func (d *discovery) readIDToken(ctx context.Context, token *oauth2.Token, nonce string) (who identity, err error) {
	raw, _ := token.Extra("id_token").(string)
	idToken, err := d.Verifier(&oidc.Config{ClientID: d.oauth.ClientID}).Verify(ctx, raw)
	switch {
	case err != nil:
		return who, err
	case idToken.Nonce != nonce:
		return who, errors.New("the ID token has another sign-on's nonce")
	case idToken.Subject == "":
		return who, errors.New("the ID token has no subject")
	}
	err = idToken.Claims(&who)
	return who, err
}

// sharedSecretAlgorithm names the ID token's algorithm if it is one of the HS256 family.
func sharedSecretAlgorithm(token *oauth2.Token) (name string, ok bool) {
	raw, _ := token.Extra("id_token").(string)
	parsed, _, err := jwt.NewParser().ParseUnverified(raw, jwt.MapClaims{})
	if err != nil {
		return "", false
	}
	_, ok = parsed.Method.(*jwt.SigningMethodHMAC)
	return parsed.Method.Alg(), ok
}

// explainExchange drops the provider's description of an error, which may quote the code or the client's secret.
func (p *provider) explainExchange(ctx context.Context, err error) error {
	refusal, answered := errors.AsType[*oauth2.RetrieveError](err)
	if !answered {
		return p.fail(ctx, errProviderDown, err)
	}
	cause := fmt.Errorf("the token endpoint answered %d %s", refusal.Response.StatusCode, refusal.ErrorCode)
	if refusal.Response.StatusCode >= http.StatusInternalServerError {
		return p.fail(ctx, errProviderDown, cause)
	}
	return p.fail(ctx, errProviderRefused, cause)
}

// fail tells the operator the cause, and returns what the person is told.
func (p *provider) fail(ctx context.Context, problem *api.Problem, cause error) error {
	p.log.WarnContext(ctx, "single sign-on failed", "error", cause)
	return problem
}
