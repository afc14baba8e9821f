package account

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// InstanceSettings are what admins choose for everyone.
type InstanceSettings struct {
	OwnersInviteGuests  bool `json:"owners_invite_guests" doc:"Whether owners can invite guests to their boards"`
	RequireSecondFactor bool `json:"require_second_factor" doc:"Whether every account with a password must have one-time codes"`
	PublicLinks         bool `json:"public_links" doc:"Whether owners can give a board a public link"`
}

type InstanceSettingsPatch struct {
	OwnersInviteGuests  *bool `json:"owners_invite_guests,omitempty" doc:"While this is off, their open invitations do not work"`
	RequireSecondFactor *bool `json:"require_second_factor,omitempty" doc:"Sessions without one can then only set it up. API tokens go on."`
	PublicLinks         *bool `json:"public_links,omitempty" example:"false" doc:"Turning this off ends every public link at once, and for good"`
}

func (a *Accounts) registerSettings(to *api.API) {
	api.Register(to, "GET /settings", api.Doc{
		ID: "getSettings", Tag: adminTag, Summary: "Get the instance's settings", Description: "For anyone who is signed in.",
	}, func(ctx context.Context, _ *api.Nothing) (*api.Reply[InstanceSettings], error) {
		return api.Answer(readSettings(ctx, a.db.Queries))
	})
	api.Register(to, "PATCH /settings", api.Doc{
		ID: "editSettings", Tag: adminTag, Summary: "Change the instance's settings", Description: "For signed-in admins.",
	}, a.editSettings)
}

func (a *Accounts) editSettings(ctx context.Context, in *struct{ Body InstanceSettingsPatch }) (*api.Reply[InstanceSettings], error) {
	// A setting can end what others are making at this moment, which its triggers must then see.
	touches := postgres.Touches{Actor: api.UserID(ctx), ReadCommitted: true}
	if allowed := in.Body.PublicLinks; allowed != nil && !*allowed {
		if err := a.db.UserAuthorizeAdmin(ctx, touches.Actor); err != nil { // or anyone could fill these boards' queues
			return nil, err
		}
		var err error
		if touches.Boards, err = a.db.PublicLinkListBoards(ctx); err != nil {
			return nil, err
		}
	}
	return api.Answer(postgres.Write(ctx, a.db, touches, func(ctx context.Context, q *dbgen.Queries) (InstanceSettings, error) {
		if err := q.SettingsEdit(ctx, dbgen.SettingsEditParams{CredentialID: credentialID(ctx), Patch: api.JSON(in.Body)}); err != nil {
			return InstanceSettings{}, err
		}
		return readSettings(ctx, q)
	}))
}

func readSettings(ctx context.Context, q *dbgen.Queries) (InstanceSettings, error) {
	row, err := q.SettingsGet(ctx)
	return InstanceSettings{
		RequireSecondFactor: row.RequireSecondFactor,
		OwnersInviteGuests:  row.OwnersInviteGuests,
		PublicLinks:         row.PublicLinks,
	}, err
}
