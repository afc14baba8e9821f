package account

import (
	"context"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type userSearchInput struct {
	Query string `query:"q" maxLength:"254" doc:"Part of a name or handle, or a whole email address"`
}

type UserList struct {
	Users []api.Person `json:"users"`
}

func (a *Accounts) registerUsers(to *api.API) {
	api.Register(to, "GET /me", api.Doc{ID: "getMe", Tag: tag, Summary: "Get the caller"}, a.me)
	api.Register(to, "GET /users", api.Doc{
		ID: "searchUsers", Tag: tag, Summary: "Find people to add to a board", Description: "Returns the first 20, by name. A guest finds only the people on their boards.",
	}, a.searchUsers)
}

func (a *Accounts) me(ctx context.Context, _ *api.Nothing) (*api.Reply[User], error) {
	return api.Answer(readUser(ctx, a.db.Queries, api.UserID(ctx)))
}

func (a *Accounts) searchUsers(ctx context.Context, in *userSearchInput) (*api.Reply[UserList], error) {
	rows, err := a.db.UserSearch(ctx, dbgen.UserSearchParams{Actor: api.UserID(ctx), Query: strings.TrimSpace(in.Query)})
	return api.Answer(UserList{Users: api.Map(rows, func(row dbgen.UserSearchRow) api.Person { return api.Person(row) })}, err)
}

// ResetPassword also signs the user out everywhere, revokes their API tokens and disconnects single sign-on.
func ResetPassword(ctx context.Context, db *postgres.DB, email, password string) error {
	hash, err := hashPassword(ctx, password)
	if err != nil {
		return err
	}
	changed, err := db.UserSetPassword(ctx, dbgen.UserSetPasswordParams{Email: strings.TrimSpace(email), PasswordHash: hash})
	if err == nil && changed == 0 {
		return api.NotFound("user")
	}
	return err
}
