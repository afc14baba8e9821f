// Package audit lets admins read the log of changes to accounts, access, tokens and links. Triggers write it: see db/functions/audit.
package audit

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// An AuditEntry has the names that things had when it was written.
type AuditEntry struct {
	ID            int64          `json:"id"`
	At            time.Time      `json:"at"`
	Type          string         `json:"type" example:"member.changed" doc:"A subject, and then added, changed, removed, used or restored"`
	Text          string         `json:"text" example:"Ada changed the role of Grace on “Launch” from viewer to editor." doc:"For people to read. Its wording may change."`
	Source        string         `json:"source" enum:"server,command,database" doc:"What made the change: the server, the laneway command, or another client of the database"`
	DatabaseLogin *string        `json:"database_login" doc:"That other client's login"`
	ActorID       *int64         `json:"actor_id"`
	ActorName     *string        `json:"actor_name"`
	UserID        *int64         `json:"user_id" doc:"The person whom it is about"`
	UserName      *string        `json:"user_name"`
	BoardID       *int64         `json:"board_id"`
	BoardName     *string        `json:"board_name"`
	TeamID        *int64         `json:"team_id"`
	TeamName      *string        `json:"team_name"`
	Details       map[string]any `json:"details" doc:"The subject after the change, or before its removal"`
	Previous      map[string]any `json:"previous" doc:"What each detail that changed had been. A secret that changed is named, with null."`
}

type AuditPage struct {
	Entries    []AuditEntry `json:"entries"`
	NextCursor *string      `json:"next_cursor"`
}

type listInput struct {
	api.Paging

	Subjects []string  `query:"subject" maxItems:"20" enum:"account,second_factor,identity,token,invitation,reset_link,team,team_member,team_grant,board,member,open_board,public_link,analyst,settings,backup" doc:"Any of these"`
	Query    string    `query:"q" maxLength:"254" doc:"Part of a name or an address"`
	ActorID  int64     `query:"actor_id" minimum:"1"`
	UserID   int64     `query:"user_id" minimum:"1"`
	BoardID  int64     `query:"board_id" minimum:"1"`
	TeamID   int64     `query:"team_id" minimum:"1"`
	Since    time.Time `query:"since" doc:"At or after this moment"`
	Until    time.Time `query:"until" doc:"Before this moment"`
}

type entryKey struct {
	ID int64 `json:"entry"`
}

type handlers struct{ db *postgres.DB }

func Register(to *api.API, db *postgres.DB) {
	api.Register(to, "GET /audit-log", api.Doc{
		ID: "listAuditLog", Tag: "Admin", Summary: "List changes to accounts, access, tokens and links",
		Description: "For admins. Newest first. Entries are kept for two years.", Errors: []int{http.StatusForbidden},
	}, handlers{db}.list)
}

func (h handlers) list(ctx context.Context, in *listInput) (*api.Reply[AuditPage], error) {
	if err := h.db.UserAuthorizeAdmin(ctx, api.UserID(ctx)); err != nil {
		return nil, err
	}
	before := entryKey{math.MaxInt64}
	if err := in.ReadCursor(&before); err != nil {
		return nil, err
	}
	rows, err := h.db.AuditList(ctx, dbgen.AuditListParams{
		BeforeID: before.ID, Subjects: in.Subjects, Query: strings.TrimSpace(in.Query),
		ActorID: in.ActorID, UserID: in.UserID, BoardID: in.BoardID, TeamID: in.TeamID,
		Since: unlessZero(in.Since), Until: unlessZero(in.Until), RowLimit: in.FetchLimit(),
	})
	if err != nil {
		return nil, err
	}
	rows, next := api.CutPage(rows, in.PageSize, func(row dbgen.AuditLog) entryKey { return entryKey{row.ID} })
	page := AuditPage{Entries: make([]AuditEntry, len(rows)), NextCursor: next}
	for i, row := range rows {
		if page.Entries[i], err = newEntry(row); err != nil {
			return nil, err
		}
	}
	return api.Answer(page, nil)
}

func newEntry(row dbgen.AuditLog) (AuditEntry, error) {
	entry := AuditEntry{
		ID: row.ID, At: row.At, Type: row.Subject + "." + row.Action, Source: row.Source, DatabaseLogin: row.DatabaseLogin,
		ActorID: row.ActorID, ActorName: row.ActorName, UserID: row.UserID, UserName: row.UserName,
		BoardID: row.BoardID, BoardName: row.BoardName, TeamID: row.TeamID, TeamName: row.TeamName,
	}
	err := errors.Join(json.Unmarshal(row.Details, &entry.Details), json.Unmarshal(row.Previous, &entry.Previous))
	entry.Text = sentence(entry)
	return entry, err
}

func unlessZero(moment time.Time) *time.Time {
	if moment.IsZero() {
		return nil
	}
	return &moment
}
