package account

import "testing"

// No mock can be Google's issuer, so this rule is tested on its own.
func TestGoogleVouchesOnlyForAccountsThatACompanyManages(t *testing.T) {
	for _, c := range []struct {
		issuer, hostedDomain string
		admitted             bool
	}{
		{"https://accounts.google.com", "example.com", true},
		{"https://accounts.google.com", "primary.example.org", true},
		{"https://accounts.google.com", "", false},
		{"https://login.example.com", "", true},
	} {
		who := identity{Email: "employee@example.com", EmailVerified: true, HostedDomain: c.hostedDomain}
		if err := who.checkDomain(SignOnSettings{Issuer: c.issuer, Domains: []string{"example.com"}}); (err == nil) != c.admitted {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
