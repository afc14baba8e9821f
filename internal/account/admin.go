package account

import (
	"context"
	"net/http"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const adminTag = "Admin"

type listAccountsInput struct {
	api.Paging

	Query string `query:"q" maxLength:"254" doc:"Part of a name, handle or email address"`
}

type AccountPage struct {
	Accounts   []Account `json:"accounts"`
	NextCursor *string   `json:"next_cursor"`
}

type accountKey struct {
	Name string `json:"name"`
	ID   int64  `json:"account"`
}

type AccountPatch struct {
	Email   *string `json:"email,omitempty" maxLength:"254"`
	IsAdmin *bool   `json:"is_admin,omitempty" example:"true"`
	IsGuest *bool   `json:"is_guest,omitempty" doc:"Refused with 409 guest for an admin, or for the owner of a board"`
	Active  *bool   `json:"active,omitempty" doc:"Deactivating ends sessions, API tokens and sockets at once, on every instance"`
}

type editAccountInput struct {
	api.PathID

	Body AccountPatch
}

type Handover struct {
	HeirID int64 `json:"to_user_id" example:"3"`
}

type handOverInput struct {
	api.PathID

	Body Handover
}

func (a *Accounts) registerAdmin(to *api.API) {
	api.Register(to, "GET /accounts", api.Doc{
		ID: "listAccounts", Tag: adminTag, Summary: "List everyone's accounts",
		Description: "For admins. By name, deactivated ones too.", Errors: []int{http.StatusForbidden},
	}, a.listAccounts)
	api.Register(to, "PATCH /accounts/{id}", api.Doc{
		ID: "editAccount", Tag: adminTag, Summary: "Deactivate or reactivate an account, or change its address, or make it an admin or a guest",
		Description: "For signed-in admins. One active admin must remain.",
	}, a.editAccount)
	api.Register(to, "POST /accounts/{id}/handover", api.Doc{
		ID: "handOverBoards", Tag: adminTag, Summary: "Give a deactivated account's boards a new owner",
		Description: "For signed-in admins. It covers only the boards that have no active owner.",
	}, a.handOver)
}

func (a *Accounts) listAccounts(ctx context.Context, in *listAccountsInput) (*api.Reply[AccountPage], error) {
	if err := a.db.UserAuthorizeAdmin(ctx, api.UserID(ctx)); err != nil {
		return nil, err
	}
	var after accountKey
	if err := in.ReadCursor(&after); err != nil {
		return nil, err
	}
	rows, err := a.db.AccountList(ctx, dbgen.AccountListParams{
		Query: strings.TrimSpace(in.Query), AfterName: after.Name, AfterID: after.ID, RowLimit: in.FetchLimit(),
	})
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.Account) accountKey { return accountKey{row.NameKey, row.ID} })
	return api.Answer(AccountPage{Accounts: api.Map(rows, a.newAccount), NextCursor: next}, err)
}

func (a *Accounts) editAccount(ctx context.Context, in *editAccountInput) (*api.Reply[Account], error) {
	patch := in.Body
	if patch.Email != nil {
		patch.Email = new(strings.TrimSpace(*patch.Email))
	}
	touches := api.Touches(ctx, "users", in.ID)
	touches.ReadCommitted = true // see db/functions/accounts/credentials.sql
	err := postgres.Exec(ctx, a.db, touches, func(ctx context.Context, q *dbgen.Queries) error {
		return q.AccountEdit(ctx, dbgen.AccountEditParams{
			CredentialID: credentialID(ctx), UserID: in.ID, Email: patch.Email, IsAdmin: patch.IsAdmin, IsGuest: patch.IsGuest, Active: patch.Active,
		})
	})
	if err != nil {
		return nil, err
	}
	account, err := a.readAccount(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	a.Log.InfoContext(ctx, "account edited", "admin", api.UserID(ctx), "user", in.ID,
		"is_admin", account.IsAdmin, "is_guest", account.IsGuest, "active", account.DeactivatedAt == nil, "new_address", patch.Email != nil)
	return api.Answer(account, nil)
}

func (a *Accounts) handOver(ctx context.Context, in *handOverInput) (*api.Nothing, error) {
	err := postgres.Exec(ctx, a.db, api.Touches(ctx, "users", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.AccountHandOver(ctx, dbgen.AccountHandOverParams{CredentialID: credentialID(ctx), UserID: in.ID, HeirID: in.Body.HeirID})
	})
	if err == nil {
		a.Log.InfoContext(ctx, "boards handed over", "admin", api.UserID(ctx), "user", in.ID, "new_owner", in.Body.HeirID)
	}
	return api.Done(err)
}
