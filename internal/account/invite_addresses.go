package account

import (
	"cmp"
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewInvitations struct {
	NewInvitation
	InvitationDelivery

	Addresses string `json:"addresses" minLength:"1" maxLength:"30000" example:"ann@example.com, Bo Lind <bo@example.com>" doc:"Up to 100, with commas, semicolons, spaces or line breaks between them"`
}

type InvitationDelivery struct {
	Link bool `json:"link,omitempty" doc:"Return a link to pass on, and send no mail. A server without mail always does."`
}

type Invitee struct {
	Email        string `json:"email" example:"ann@example.com"`
	Outcome      string `json:"outcome" enum:"invited,added,member,deactivated,guest" doc:"All but invited have an account: added now, a member already, or left out because it is deactivated or only a guest's"`
	InvitationID int64  `json:"invitation_id,omitempty"`
	URL          string `json:"url,omitempty" doc:"The link to pass on, unless it is mailed. Shown only now."`
}

type InviteeList struct {
	Invitees []Invitee `json:"invitees"`
}

type RenewedInvitation struct {
	Invitation

	URL string `json:"url,omitempty" doc:"The link to pass on, unless it is mailed. Shown only now."`
}

type renewInvitationInput struct {
	api.PathID

	Body InvitationDelivery
}

var errLinksNotRepeated = api.NewProblem(http.StatusConflict, "secret_not_repeated",
	"That was done, but links cannot be shown again. Send the request with a new key, and new links replace them.")

func (a *Accounts) registerInviteAddresses(to *api.API) {
	api.Register(to, "POST /invitations/batch", api.Doc{
		ID: "inviteAddresses", Tag: tag, Summary: "Invite a list of addresses",
		Description: whoInvites + " Someone who has an account is added at once. An invitation replaces the caller's last one for the same address and place.",
		Errors:      []int{http.StatusNotFound, http.StatusConflict},
	}, a.inviteAddresses)
	api.Register(to, "POST /invitations/{id}/renew", api.Doc{
		ID: "renewInvitation", Tag: tag, Summary: "Send an invitation again, or get a new link for it",
		Description: "For its sender. The last link ends, and the new one works for 7 days.",
	}, a.renewInvitation)
}

func (a *Accounts) inviteAddresses(ctx context.Context, in *struct{ Body NewInvitations }) (*api.Reply[InviteeList], error) {
	emails, err := parseAddresses(in.Body.Addresses)
	if err != nil {
		return nil, err
	}
	links := api.Map(emails, func(string) api.Link { return api.NewInvitationLink(a.PublicURL) })
	params := dbgen.InvitationCreateForAddressesParams{
		CredentialID: credentialID(ctx), Emails: emails, SecretHashes: api.Map(links, func(link api.Link) []byte { return link.Hash }),
		BoardID: in.Body.BoardID, Role: in.Body.Role, TeamID: in.Body.TeamID, Maintainer: in.Body.Maintainer,
		IsGuest: in.Body.Guest, ByMail: a.Mail && !in.Body.Link,
	}
	rows, err := postgres.Write(ctx, a.db, in.Body.touches(ctx), func(ctx context.Context, q *dbgen.Queries) ([]dbgen.InvitationCreateForAddressesRow, error) {
		return q.InvitationCreateForAddresses(ctx, params)
	})
	invitees := make([]Invitee, len(rows))
	for i, row := range rows {
		invitees[i] = Invitee{Email: emails[i], Outcome: row.Outcome, InvitationID: row.InvitationID}
		if row.InvitationID != 0 && !params.ByMail {
			invitees[i].URL, err = links[i].URL, refuseRepeatedLinks(ctx)
		}
	}
	return api.Answer(InviteeList{Invitees: invitees}, err)
}

func (a *Accounts) renewInvitation(ctx context.Context, in *renewInvitationInput) (*api.Reply[RenewedInvitation], error) {
	link, byMail := api.NewInvitationLink(a.PublicURL), a.Mail && !in.Body.Link
	invitation, err := postgres.Write(ctx, a.db, postgres.Touches{ReadCommitted: true}, thenReadInvitation(link, func(ctx context.Context, q *dbgen.Queries) error {
		return q.InvitationRenew(ctx, dbgen.InvitationRenewParams{CredentialID: credentialID(ctx), InvitationID: in.ID, SecretHash: link.Hash, ByMail: byMail})
	}))
	if byMail {
		return api.Answer(RenewedInvitation{Invitation: invitation}, err)
	}
	return api.Answer(RenewedInvitation{Invitation: invitation, URL: link.URL}, cmp.Or(err, refuseRepeatedLinks(ctx)))
}

func refuseRepeatedLinks(ctx context.Context) error {
	if postgres.Repeated(ctx) {
		return errLinksNotRepeated
	}
	return nil
}
