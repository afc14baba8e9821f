package account

import (
	"context"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// followGroups puts a user on the teams of their groups, and takes them off those of other groups. If the provider
// does not say what their groups are, nothing changes.
func (a *Accounts) followGroups(ctx context.Context, userID int64, subject string, token *oauth2.Token) error {
	if wanted, err := a.db.GroupsFillAnyTeam(ctx); err != nil || !wanted || a.SignOn.GroupsClaim == "" {
		return err
	}
	groups := a.provider.readGroups(ctx, token, subject)
	if groups == nil {
		a.Log.InfoContext(ctx, "the provider sent no groups, so teams are left as they are", "user", userID, "claim", a.SignOn.GroupsClaim)
		return nil
	}
	change, err := a.db.GroupsPreview(ctx, dbgen.GroupsPreviewParams{UserID: userID, Groups: groups})
	if err != nil || !change.Changes {
		return err
	}
	return postgres.Exec(ctx, a.db, postgres.Touches{Boards: change.BoardIDs}, func(ctx context.Context, q *dbgen.Queries) error {
		return q.GroupsFollow(ctx, dbgen.GroupsFollowParams{UserID: userID, Groups: groups})
	})
}

// readGroups looks in the ID token, which a refresh need not bring, and then asks the userinfo endpoint.
// It returns nil if neither says.
func (p *provider) readGroups(ctx context.Context, token *oauth2.Token, subject string) []string {
	name := p.settings.GroupsClaim
	groups, _ := call(ctx, p, func(ctx context.Context, d *discovery) ([]string, error) {
		raw, _ := token.Extra("id_token").(string)
		idToken, err := d.Verifier(&oidc.Config{ClientID: d.oauth.ClientID}).Verify(ctx, raw)
		if err == nil && idToken.Subject == subject {
			if groups := groupsIn(idToken, name); groups != nil {
				return groups, nil
			}
		}
		info, err := d.UserInfo(ctx, oauth2.StaticTokenSource(token))
		if err != nil || info.Subject != subject {
			return nil, err
		}
		return groupsIn(info, name), nil
	})
	return groups
}

// groupsIn reads a claim that is a list of names, or one name. Anything else gives nil.
func groupsIn(source interface{ Claims(into any) error }, name string) []string {
	var claims map[string]any
	if source.Claims(&claims) != nil {
		return nil
	}
	switch claim := findClaim(claims, name).(type) {
	case string:
		return []string{claim}
	case []any:
		groups := make([]string, len(claim))
		for i, item := range claim {
			group, ok := item.(string)
			if !ok {
				return nil
			}
			groups[i] = group
		}
		return groups
	}
	return nil
}

// findClaim takes a name that may have dots in it, as a URL has, or else a path such as realm_access.roles.
func findClaim(claims map[string]any, name string) any {
	if claim, ok := claims[name]; ok {
		return claim
	}
	first, rest, _ := strings.Cut(name, ".")
	if inner, ok := claims[first].(map[string]any); ok {
		return findClaim(inner, rest)
	}
	return nil
}
