package account

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

var errRefreshRefused = errors.New("the provider refused the refresh token")

// refusals are the errors that are about the person. Others, such as invalid_client, would sign everyone out over a
// fault in the settings.
var refusals = []string{"invalid_grant", "access_denied", "interaction_required", "login_required", "consent_required"}

// refresh asks whether the provider still vouches for someone. The token that it returns may have a new refresh token.
func (p *provider) refresh(ctx context.Context, refreshToken string) (*oauth2.Token, error) {
	return call(ctx, p, func(ctx context.Context, d *discovery) (*oauth2.Token, error) {
		token, err := d.oauth.TokenSource(ctx, &oauth2.Token{RefreshToken: refreshToken}).Token()
		if err == nil {
			return token, nil
		}
		if answer, ok := errors.AsType[*oauth2.RetrieveError](err); ok && slices.Contains(refusals, answer.ErrorCode) {
			return nil, errRefreshRefused
		}
		return nil, p.explainExchange(ctx, err)
	})
}

// lastingRefreshToken returns nothing for a token that is said to expire within a day, as Keycloak's do without
// offline_access. Its expiry would be taken for a refusal.
func lastingRefreshToken(token *oauth2.Token) string {
	if seconds, _ := token.Extra("refresh_expires_in").(float64); seconds > 0 && seconds < (24*time.Hour).Seconds() {
		return ""
	}
	return token.RefreshToken
}

// scopes are the settings' or, without those, the usual ones and the optional ones that the provider lists.
func (p *provider) scopes(found *oidc.Provider) []string {
	scopes := []string{oidc.ScopeOpenID}
	if len(p.settings.Scopes) > 0 {
		return append(scopes, slices.DeleteFunc(slices.Clone(p.settings.Scopes), func(s string) bool { return s == oidc.ScopeOpenID })...)
	}
	scopes = append(scopes, "email", "profile")
	var listed struct {
		Scopes []string `json:"scopes_supported"`
	}
	_ = found.Claims(&listed) // a provider need not list them
	if slices.Contains(listed.Scopes, oidc.ScopeOfflineAccess) {
		scopes = append(scopes, oidc.ScopeOfflineAccess)
	}
	if slices.Contains(listed.Scopes, "groups") && p.settings.GroupsClaim != "" {
		scopes = append(scopes, "groups")
	}
	return scopes
}

// refreshOptions are what some providers need, besides a scope, before they give a refresh token.
func (p *provider) refreshOptions() (options []oauth2.AuthCodeOption) {
	if p.settings.Issuer == googleIssuer {
		options = append(options, oauth2.AccessTypeOffline)
	}
	if p.settings.Consent {
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	return options
}
