package team

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type NewTeam struct {
	Name        string `json:"name" minLength:"1" maxLength:"200" example:"Design"`
	Description string `json:"description,omitempty" maxLength:"500"`
}

type TeamPatch struct {
	Name          api.Optional[string]  `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Design"`
	Handle        api.Optional[string]  `json:"handle,omitzero" minLength:"1" maxLength:"50" doc:"Mentions that are already written keep the old one"`
	Description   api.Optional[string]  `json:"description,omitzero" maxLength:"500"`
	ProviderGroup api.Clearable[string] `json:"provider_group,omitzero" minLength:"1" maxLength:"200" doc:"For signed-in admins"`
}

type createInput struct {
	api.Idempotent

	Body NewTeam
}

type editInput struct {
	api.PathID

	Body TeamPatch
}

func (h handlers) registerEdit(to *api.API) {
	api.Register(to, "POST /teams", api.Doc{
		ID: "createTeam", Tag: tag, Summary: "Create a team", Status: http.StatusCreated,
		Description: "For everyone but guests. The caller becomes its maintainer.",
	}, h.create)
	api.Register(to, "PATCH /teams/{id}", api.Doc{
		ID: "editTeam", Tag: tag, Summary: "Rename or describe a team", Description: "For its maintainers, and signed-in admins.",
	}, h.edit)
	api.Register(to, "DELETE /teams/{id}", api.Doc{
		ID: "deleteTeam", Tag: tag, Summary: "Delete a team",
		Description: "For its maintainers, and signed-in admins. Its people lose the boards that they had only through it.",
	}, h.delete)
}

func (h handlers) create(ctx context.Context, in *createInput) (*api.Reply[Team], error) {
	return api.Answer(postgres.Write(ctx, h.db, touches(ctx, "teams"), func(ctx context.Context, q *dbgen.Queries) (Team, error) {
		id, err := q.TeamCreate(ctx, dbgen.TeamCreateParams{Actor: api.UserID(ctx), Name: in.Body.Name, Description: in.Body.Description})
		if err != nil {
			return Team{}, err
		}
		return readTeam(ctx, q, id)
	}))
}

func (h handlers) edit(ctx context.Context, in *editInput) (*api.Reply[Team], error) {
	var team Team
	var read postgres.Command = func(ctx context.Context, q *dbgen.Queries) (err error) {
		team, err = readTeam(ctx, q, in.ID)
		return err
	}
	err := postgres.Run(ctx, h.db, touches(ctx, "teams"), authorizeCredential(ctx, in.ID, in.Body.ProviderGroup.Sent),
		postgres.Statement((*dbgen.Queries).TeamEdit, dbgen.TeamEditParams{Actor: api.UserID(ctx), TeamID: in.ID, Patch: api.JSON(in.Body)}),
		read, postgres.Reply(&team))
	return api.Answer(team, err)
}

func (h handlers) delete(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Run(ctx, h.db, touches(ctx, "teams", in.ID), authorizeCredential(ctx, in.ID, false),
		postgres.Statement((*dbgen.Queries).TeamDelete, dbgen.TeamDeleteParams{Actor: api.UserID(ctx), TeamID: in.ID})))
}

// authorizeCredential is the step that refuses an API token where only an admin's rights would do.
func authorizeCredential(ctx context.Context, teamID int64, needsAdmin bool) postgres.Step {
	return postgres.Statement((*dbgen.Queries).TeamAuthorizeCredential, dbgen.TeamAuthorizeCredentialParams{
		CredentialID: api.CallerOf(ctx).CredentialID, TeamID: teamID, NeedsAdmin: needsAdmin,
	})
}
