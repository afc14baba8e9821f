package api

import (
	"context"
	"time"

	"example.com/laneway/internal/dbgen"
)

// Board is a board as one member sees it, without its cards.
type Board struct {
	BoardProfile

	ID              int64         `json:"id" example:"1"`
	Name            string        `json:"name" example:"Platform"`
	Key             string        `json:"key" example:"PLA" doc:"What its cards' keys start with"`
	TimeZone        string        `json:"time_zone" example:"Europe/Berlin"`
	Rollup          string        `json:"rollup" enum:"shares,count,estimate" doc:"How the parents on this board weigh their children"`
	Today           string        `json:"today" format:"date" doc:"In the board's time zone"`
	Rev             int64         `json:"rev" example:"41" doc:"Rises by one with each commit that changes the board"`
	Role            string        `json:"role" enum:"owner,editor,commenter,viewer" doc:"The caller's"`
	ArchivedAt      *time.Time    `json:"archived_at"`
	HasPublicLink   bool          `json:"has_public_link" doc:"Whether people with no account can read its cards"`
	SyncProblem     string        `json:"sync_problem,omitempty" doc:"Why syncing with its repository has stopped, for people"`
	IsTemplate      bool          `json:"is_template,omitempty" doc:"Whether it is offered as a start for new boards"`
	HasTemplates    bool          `json:"has_card_templates,omitempty"`
	Columns         []Column      `json:"columns"`
	ArchivedColumns []Column      `json:"archived_columns"`
	Members         []Member      `json:"members" doc:"Directly or through a team"`
	MoreMembers     bool          `json:"more_members,omitempty" doc:"Only in a view, when over 100 people are there only through teams. Of those, members then has just the view's assignees, and the caller, who may come last; getBoard has all."`
	Labels          []Label       `json:"labels"`
	Fields          []CustomField `json:"fields"`
}

type BoardProfile struct {
	Description string `json:"description,omitempty" example:"Servers, builds and releases" doc:"Plain text"`
	Color       string `json:"color,omitempty" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
	JoinRole    string `json:"join_role,omitempty" enum:"editor,commenter,viewer" doc:"In which anyone but a guest may join. Absent for a private board."`
}

type Column struct {
	ID          int64      `json:"id" example:"2"`
	BoardID     int64      `json:"board_id" example:"1"`
	Name        string     `json:"name" example:"Doing"`
	Kind        string     `json:"kind" enum:"todo,doing,done,dropped"`
	Count       int64      `json:"count" example:"3"`
	Progress    int16      `json:"progress" example:"0" doc:"What a card with no children counts as here"`
	ProgressSet bool       `json:"progress_set" doc:"False while progress follows the kind: 100 for done, else 0"`
	WIPLimit    *int32     `json:"wip_limit" example:"5"`
	WIPMode     string     `json:"wip_mode" enum:"soft,hard" doc:"A soft limit is only shown; a hard one refuses cards"`
	Waiting     bool       `json:"waiting" doc:"Time here counts as waiting, not as work, in flow efficiency"`
	ArchivedAt  *time.Time `json:"archived_at"`
}

// Person is what any user may know of another.
type Person struct {
	ID        int64  `json:"id" example:"3"`
	Name      string `json:"name" example:"Release Manager"`
	Handle    string `json:"handle" example:"release-manager" doc:"What follows the @ in a mention"`
	IsGuest   bool   `json:"is_guest" doc:"A guest sees only their own boards, and the people on them"`
	PictureID *int64 `json:"picture_id,omitempty" doc:"For GET /pictures/{id}, if they have one"`
}

// TeamName is what anyone who meets a team on a board may know of it.
type TeamName struct {
	ID     int64  `json:"id" example:"2"`
	Name   string `json:"name" example:"Design"`
	Handle string `json:"handle" example:"design" doc:"What follows the @ in a mention"`
}

type Member struct {
	Person

	Role        string `json:"role" enum:"owner,editor,commenter,viewer"`
	Deactivated bool   `json:"deactivated,omitempty" doc:"An admin has deactivated their account"`
}

type Label struct {
	ID      int64  `json:"id" example:"4"`
	BoardID int64  `json:"board_id" example:"1"`
	Name    string `json:"name" example:"Bug"`
	Color   string `json:"color" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
}

// ReadBoard answers 404 unless the caller is a member. q must be in a transaction.
func ReadBoard(ctx context.Context, q *dbgen.Queries, boardID int64) (Board, error) {
	board, err := ReadBoardWithoutMembers(ctx, q, boardID)
	if err != nil {
		return Board{}, err
	}
	members, err := q.MemberList(ctx, boardID)
	board.Members = Map(members, NewMember)
	return board, err
}

func ReadBoardWithoutMembers(ctx context.Context, q *dbgen.Queries, boardID int64) (Board, error) {
	row, err := q.BoardGet(ctx, dbgen.BoardGetParams{BoardID: boardID, UserID: UserID(ctx)})
	if err != nil {
		return Board{}, OrNotFound(err, "board")
	}
	columns, err := q.ColumnList(ctx, boardID)
	if err != nil {
		return Board{}, err
	}
	labels, err := q.LabelList(ctx, boardID)
	if err != nil {
		return Board{}, err
	}
	fields, err := q.FieldList(ctx, boardID)
	if err != nil {
		return Board{}, err
	}

	board := Board{
		BoardProfile: BoardProfile{Description: row.Description, Color: row.Color, JoinRole: row.JoinRole},
		ID:           row.ID, Name: row.Name, Key: row.Key, TimeZone: row.TimeZone, Today: row.Today.Format(time.DateOnly),
		Rollup: row.Rollup, Rev: row.Rev, Role: row.Role, ArchivedAt: row.ArchivedAt, HasPublicLink: row.HasPublicLink,
		IsTemplate: row.IsTemplate, HasTemplates: row.HasCardTemplates, SyncProblem: row.SyncProblem,
		Columns: []Column{}, ArchivedColumns: []Column{}, Labels: Map(labels, NewLabel), Fields: Map(fields, NewCustomField),
	}
	for _, column := range columns {
		if column.ArchivedAt == nil {
			board.Columns = append(board.Columns, NewColumn(column))
		} else {
			board.ArchivedColumns = append(board.ArchivedColumns, NewColumn(column))
		}
	}
	return board, nil
}

func NewColumn(row dbgen.CountedColumn) Column {
	column := Column{
		ID: row.ID, BoardID: row.BoardID, Name: row.Name, Kind: row.Kind, Count: int64(row.CardCount),
		WIPLimit: row.WIPLimit, WIPMode: row.WIPMode, Waiting: row.Waiting, ArchivedAt: row.ArchivedAt,
	}
	if row.Progress != nil {
		column.Progress, column.ProgressSet = *row.Progress, true
	} else if row.Kind == "done" {
		column.Progress = 100
	}
	return column
}

func NewMember(row dbgen.MemberProfile) Member {
	return Member{Person: Person{ID: row.ID, Name: row.Name, Handle: row.Handle, IsGuest: row.IsGuest, PictureID: row.PictureID}, Role: row.Role, Deactivated: row.Deactivated}
}

func NewLabel(row dbgen.Label) Label { return Label(row) }
