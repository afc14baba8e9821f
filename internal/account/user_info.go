package account

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
)

// withUserInfo asks for the claims that a provider may leave out of the ID token. Only a new
// account needs them, so a failure is noted in the identity, and stops nobody else from signing in.
func (d *discovery) withUserInfo(ctx context.Context, token *oauth2.Token, who identity) identity {
	if d.UserInfoEndpoint() == "" {
		return who
	}
	info, err := d.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		who.userInfoErr = fmt.Errorf("ask the userinfo endpoint: %w", withoutBody(err))
		return who
	}
	// The address and whether it is verified must come from one answer.
	fuller := identity{Name: who.Name}
	if info.Claims(&fuller) != nil || fuller.Subject != who.Subject || fuller.Email == "" {
		return who
	}
	return fuller
}

// withoutBody keeps the status of go-oidc's "status: body" errors. The body may quote the access token.
func withoutBody(err error) error {
	if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		return err
	}
	status, _, _ := strings.Cut(err.Error(), ": ")
	return errors.New(status)
}

// neededUserInfo reports whether the userinfo endpoint failed, and its answer might have admitted the person.
func (i identity) neededUserInfo(settings SignOnSettings) bool {
	i.EmailVerified = true
	return i.userInfoErr != nil && (i.Email == "" || i.checkDomain(settings) == nil)
}
