package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"example.com/laneway/internal/account"
)

type signOnFlags struct {
	Issuer       string   `placeholder:"URL" help:"The OpenID Connect provider. Register PUBLIC-URL/sso there as the redirect URI."`
	ClientID     string   `placeholder:"ID" help:"Laneway's client id at the provider."`
	ClientSecret string   `placeholder:"SECRET" help:"Its secret, unless it is a public client. The variable keeps it out of the process list."`
	Label        string   `default:"single sign-on" placeholder:"NAME" help:"The provider's name on the button: Continue with NAME."`
	Domains      []string `placeholder:"DOMAIN" help:"People with a verified address at these domains need no invitation. * admits everyone whom the provider signs in."`
	Only         bool     `help:"Turn passwords off."`
	GroupsClaim  string   `default:"groups" placeholder:"CLAIM" help:"The claim that lists a person's groups, which can fill teams (${default})."`
	Scopes       []string `placeholder:"SCOPE" help:"The scopes to ask for. By default email and profile, and offline_access and groups if the provider lists them."`
	Consent      bool     `help:"Send prompt=consent, without which some providers give no refresh token."`
}

func (f signOnFlags) Validate() error {
	if f.Issuer == "" {
		if f.ClientID != "" || f.ClientSecret != "" || len(f.Domains) > 0 || f.Only || len(f.Scopes) > 0 || f.Consent {
			return errors.New("the other --oidc flags need --oidc-issuer")
		}
		return nil
	}
	if u, err := url.Parse(f.Issuer); err != nil || !isPlainURL(u) {
		return errors.New("--oidc-issuer must be a plain address, such as https://login.example.com")
	}
	if f.ClientID == "" {
		return errors.New("--oidc-issuer needs --oidc-client-id")
	}
	for _, domain := range f.Domains {
		if domain != account.AnyDomain && (domain == "" || strings.ContainsAny(domain, "@*/ ")) {
			return fmt.Errorf("--oidc-domains takes whole domains, such as example.com, not %q", domain)
		}
	}
	return nil
}

func (f signOnFlags) settings() account.SignOnSettings { return account.SignOnSettings(f) }

func isPlainURL(u *url.URL) bool {
	return (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && u.User == nil && u.RawQuery == "" && u.Fragment == ""
}
