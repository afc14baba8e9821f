package account

import (
	"cmp"
	"slices"
	"strings"
)

// AnyDomain admits whomever the provider signs in, whatever it says of their address.
const AnyDomain = "*"

// An identity is what the provider says of a person.
type identity struct {
	Subject       string `json:"sub"`
	Name          string `json:"name"`
	Username      string `json:"preferred_username"`
	Email         string `json:"email"`
	EmailVerified any    `json:"email_verified"` // some providers send a string, and some nothing
}

func (i identity) verifiedAtOneOf(domains []string) bool {
	_, own, _ := strings.Cut(i.Email, "@")
	verified := i.EmailVerified == true || i.EmailVerified == "true"
	return verified && slices.ContainsFunc(domains, func(domain string) bool { return strings.EqualFold(domain, own) })
}

// displayName is never a whole address, since every user can see it.
func (i identity) displayName() string {
	name := cmp.Or(strings.TrimSpace(i.Name), strings.TrimSpace(i.Username), i.Email)
	if local, _, isAddress := strings.Cut(name, "@"); isAddress && local != "" && !strings.Contains(name, " ") {
		return local
	}
	return name
}
