package mcp

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
)

type boardSummary struct {
	Key         string     `json:"key"`
	Name        string     `json:"name"`
	Description string     `json:"description,omitempty"`
	Role        string     `json:"role"`
	ArchivedAt  *time.Time `json:"archived_at,omitempty"`
}

type listedBoard struct {
	boardSummary

	ID int64 `json:"id"`
}

// boardList is the API's reply.
type boardList struct {
	Boards []listedBoard `json:"boards"`
}

type boardSummaries struct {
	Boards []boardSummary `json:"boards"`
}

type onBoard struct {
	Board string `json:"board" jsonschema:"The board's key, such as WEB, or its name"`
}

type boardDetail struct {
	boardSummary

	Today   string          `json:"today"`
	Columns []columnSummary `json:"columns"`
	Labels  []string        `json:"labels"`
	Members []memberSummary `json:"members"`
	Fields  []fieldSummary  `json:"fields"`
}

type columnSummary struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Cards    int64  `json:"cards"`
	WIPLimit *int32 `json:"wip_limit,omitempty"`
}

type memberSummary struct {
	Handle string `json:"handle"`
	Name   string `json:"name"`
	Role   string `json:"role"`
}

type fieldSummary struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Options []string `json:"options,omitempty"`
}

func (t toolbox) addBoards() {
	addTool(t, "list_boards", reads, "List the boards that you can see, with each one's key and your role on it.", listBoards)
	addTool(t, "read_board", reads, "Get the names that other tools take for a board: its columns in order, labels, members and custom fields. "+
		"A column's kind is todo, doing, done or dropped. For the cards, use find_cards.", readBoard)
}

func listBoards(ctx context.Context, c *client, _ struct{}) (boardSummaries, error) {
	return get[boardSummaries](ctx, c, "/boards", nil)
}

func readBoard(ctx context.Context, c *client, in onBoard) (boardDetail, error) {
	b, err := c.boardNamed(ctx, in.Board)
	if err != nil {
		return boardDetail{}, err
	}
	return boardDetail{
		boardSummary: boardSummary{Key: b.Key, Name: b.Name, Description: b.Description, Role: b.Role, ArchivedAt: b.ArchivedAt},
		Today:        b.Today,
		Columns: api.Map(b.Columns, func(column api.Column) columnSummary {
			return columnSummary{Name: column.Name, Kind: column.Kind, Cards: column.Count, WIPLimit: column.WIPLimit}
		}),
		Labels:  api.Map(b.Labels, func(label api.Label) string { return label.Name }),
		Members: api.Map(b.Members, func(m api.Member) memberSummary { return memberSummary{Handle: m.Handle, Name: m.Name, Role: m.Role} }),
		Fields: api.Map(b.Fields, func(field api.CustomField) fieldSummary {
			return fieldSummary{Name: field.Name, Type: field.Type, Options: api.Map(field.Options, func(o api.FieldOption) string { return o.Name })}
		}),
	}, nil
}
