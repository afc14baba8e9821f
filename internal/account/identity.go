package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/oauth2"
)

// AnyDomain admits whomever the provider signs in, whatever it says of their address.
const AnyDomain = "*"

const googleIssuer = "https://accounts.google.com"

// An identity is what the provider says of a person.
type identity struct {
	Subject       string `json:"sub"`
	Name          string `json:"name"`
	Username      string `json:"preferred_username"`
	Email         string `json:"email"`
	EmailVerified any    `json:"email_verified"` // some providers send a string, and some nothing
	HostedDomain  string `json:"hd"`             // from Google, for an account that a company manages

	token       *oauth2.Token
	userInfoErr error // why claims that the ID token lacks could not be asked for
}

// checkDomain says why the person needs an invitation, if they do. The reason is for the log, so it holds no address.
func (i identity) checkDomain(settings SignOnSettings) error {
	_, own, _ := strings.Cut(i.Email, "@")
	switch {
	case slices.Contains(settings.Domains, AnyDomain):
		return nil
	case !slices.ContainsFunc(settings.Domains, func(domain string) bool { return strings.EqualFold(domain, own) }):
		return fmt.Errorf("the domain %q is not in --oidc-domains", own)
	case i.EmailVerified != true && i.EmailVerified != "true":
		return errors.New("the provider did not send email_verified as true")
	case settings.Issuer == googleIssuer && i.HostedDomain == "":
		// Anyone who once had mail at the domain can make a personal Google account with it, which stays verified after
		// they leave.
		return errors.New("it is a personal Google account, with no hd claim")
	}
	return nil
}

// displayName is never a whole address, since every user can see it.
func (i identity) displayName() string {
	name := cmp.Or(strings.TrimSpace(i.Name), strings.TrimSpace(i.Username), i.Email)
	if local, _, isAddress := strings.Cut(name, "@"); isAddress && local != "" && !strings.Contains(name, " ") {
		return local
	}
	return name
}
