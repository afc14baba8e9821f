package transfer

import (
	"cmp"
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const mostPeopleListed = 1000

// An ImportedPerson is someone whom a file names.
type ImportedPerson struct {
	Name         string      `json:"name" example:"Ann Lee"`
	Cards        int32       `json:"cards" example:"26" doc:"Those that have the name as an assignee, archived ones too"`
	Comments     int32       `json:"comments" example:"4" doc:"Those under the name, until it is claimed"`
	Actions      int32       `json:"actions" example:"12" doc:"Moves and edits, likewise"`
	UserID       *int64      `json:"user_id,omitempty" doc:"The account that it is matched to"`
	Email        string      `json:"email,omitempty" doc:"From the file. Only for owners, like the rest."`
	Username     string      `json:"username,omitempty"`
	AwaitedEmail *string     `json:"awaited_email,omitempty" doc:"Whoever joins the board with this address is matched"`
	Suggestion   *api.Person `json:"suggestion,omitempty" doc:"The one account with that address, name or username"`
}

type ImportedPeople struct {
	People []ImportedPerson `json:"people"`
}

// A PersonMatch with neither an account nor an address makes the name nobody's again.
type PersonMatch struct {
	Name   string  `json:"name" minLength:"1" maxLength:"200" example:"Ann Lee"`
	UserID *int64  `json:"user_id,omitempty" example:"3"`
	Email  *string `json:"email,omitempty" format:"email" maxLength:"254" doc:"In place of user_id. If no account has it, whoever joins the board with it is matched."`
}

type PersonMatches struct {
	Matches []PersonMatch `json:"matches" minItems:"1" maxItems:"200"`
}

type NameClaim struct {
	Name string `json:"name" minLength:"1" maxLength:"200" example:"Ann Lee"`
}

type matchPeopleInput struct {
	api.PathID

	Body PersonMatches
}

type claimNameInput struct {
	api.PathID

	Body NameClaim
}

func (h handlers) registerPeople(to *api.API) {
	api.Register(to, "GET /boards/{id}/imported-people", api.Doc{
		ID: "listImportedPeople", Tag: tag, Summary: "List the people whom a board's import named",
		Description: "Up to 1,000: the caller's own names, and then those with the most cards.",
	}, h.listPeople)
	api.Register(to, "POST /boards/{id}/imported-people/match", api.Doc{
		ID: "matchImportedPeople", Tag: tag, Summary: "Match imported names to accounts", NoKey: true,
		Description: "For owners. Each account is assigned the cards that show its name, and joins the board if need be: as an editor, " +
			"or a guest as a commenter. Comments and history keep the name. Cards are assigned 500 at a time, so repeat a request that was cut off.",
	}, h.matchPeople)
	api.Register(to, "POST /boards/{id}/imported-people/claim", api.Doc{
		ID: "claimImportedName", Tag: tag, Summary: "Become the author of what was imported under your name", NoKey: true,
		Description: "For the member whom an owner has matched to the name. It cannot be undone. Repeat a request that was cut off.",
	}, h.claimName)
}

func (h handlers) listPeople(ctx context.Context, in *api.PathID) (*api.Reply[ImportedPeople], error) {
	actor := api.UserID(ctx)
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (ImportedPeople, error) {
		board, err := q.BoardGet(ctx, dbgen.BoardGetParams{BoardID: in.ID, UserID: actor})
		if err != nil {
			return ImportedPeople{}, api.OrNotFound(err, "board")
		}
		isOwner := board.Role == "owner"
		rows, err := q.ImportedPeopleList(ctx, dbgen.ImportedPeopleListParams{BoardID: in.ID, UserID: actor, RowLimit: mostPeopleListed})
		people := api.Map(rows, func(row dbgen.ImportedPeopleListRow) ImportedPerson {
			p := row.ImportedPerson
			person := ImportedPerson{Name: p.Name, Cards: row.Cards, Comments: p.Comments, Actions: p.Actions, UserID: p.UserID}
			if isOwner {
				person.Email, person.Username, person.AwaitedEmail = p.Email, p.Username, p.AwaitedEmail
			}
			return person
		})
		if err == nil && isOwner {
			err = suggestAccounts(ctx, q, actor, &in.ID, people)
		}
		return ImportedPeople{people}, err
	}))
}

// suggestAccounts takes no board for one that is yet to be imported.
func suggestAccounts(ctx context.Context, q *dbgen.Queries, actor int64, boardID *int64, people []ImportedPerson) error {
	if len(people) == 0 {
		return nil
	}
	clues := dbgen.ImportedPeopleSuggestParams{Actor: actor, BoardID: boardID}
	for _, p := range people {
		email := *cmp.Or(p.AwaitedEmail, &p.Email) // they may have signed up without joining the board
		clues.Names, clues.Emails, clues.Usernames = append(clues.Names, p.Name), append(clues.Emails, email), append(clues.Usernames, p.Username)
	}
	rows, err := q.ImportedPeopleSuggest(ctx, clues)
	for _, row := range rows {
		people[row.Place-1].Suggestion = &api.Person{ID: row.ID, Name: row.Name, Handle: row.Handle, IsGuest: row.IsGuest, PictureID: row.PictureID}
	}
	return err
}

func (h handlers) matchPeople(ctx context.Context, in *matchPeopleInput) (*api.Nothing, error) {
	actor, touches := api.UserID(ctx), api.Touches(ctx, "boards", in.ID)
	err := postgres.Exec(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) error {
		for _, match := range in.Body.Matches {
			params := dbgen.ImportedPersonMatchParams{Actor: actor, BoardID: in.ID, Name: match.Name, UserID: match.UserID, Email: match.Email}
			if _, err := q.ImportedPersonMatch(ctx, params); err != nil {
				return err
			}
		}
		return nil
	})
	for _, match := range in.Body.Matches {
		for more := true; more && err == nil; {
			more, err = postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (bool, error) {
				return q.ImportedPersonAssign(ctx, dbgen.ImportedPersonAssignParams{Actor: actor, BoardID: in.ID, Name: match.Name})
			})
		}
	}
	return api.Done(err)
}

func (h handlers) claimName(ctx context.Context, in *claimNameInput) (*api.Nothing, error) {
	claim := dbgen.ImportedPersonClaimParams{Actor: api.UserID(ctx), BoardID: in.ID, Name: in.Body.Name}
	for {
		next, err := postgres.Write(ctx, h.db, api.Touches(ctx, "boards", in.ID), func(ctx context.Context, q *dbgen.Queries) (int64, error) {
			return q.ImportedPersonClaim(ctx, claim)
		})
		if err != nil || next == 0 {
			return api.Done(err)
		}
		claim.AfterID = next
	}
}
