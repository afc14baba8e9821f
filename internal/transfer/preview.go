package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

// ImportPreview is what an import with the same options would make.
type ImportPreview struct {
	ImportSummary

	Name         string           `json:"name" example:"Website" doc:"Empty if the file has none"`
	TimeZone     string           `json:"time_zone" example:"UTC"`
	DateOrder    string           `json:"date_order,omitempty" enum:"dmy,mdy,ymd,ambiguous" doc:"Only if the file has dates such as 01/02/2024"`
	Fields       []ImportField    `json:"fields" doc:"Those of a CSV file or a workbook"`
	NewColumns   []ImportColumn   `json:"new_columns"`
	People       []ImportedPerson `json:"people" doc:"Up to 1,000, those with the most cards first"`
	Obstacle     string           `json:"obstacle,omitempty" doc:"Why the import would be refused. Other fields or another date order may mend it."`
	SourceBoards []string         `json:"source_boards,omitempty" doc:"Only if the file has several"`
	SourceBoard  string           `json:"source_board,omitempty" doc:"Which of those this is"`
	Update       *ImportUpdate    `json:"update,omitempty" doc:"For a board that exists. The other counts are then the file's."`
}

type ImportField struct {
	Header  string `json:"header" example:"Summary"`
	Role    string `json:"role" enum:"title,status,kind,outcome,key,id,parent,level,rank,board,description,labels,assignee,account,creator,priority,estimate,blocked,blocked_by,blocks,related,duplicate_of,duplicated_by,comment,task,task_done,link,start,due,zone,created,created_in,started,started_in,finished,updated,archived,stage,gaps,undated,field,text,ignore"`
	Type    string `json:"type,omitempty" enum:"text,number,date,checkbox,select,multi_select,url" doc:"Of the custom field that it becomes"`
	Example string `json:"example" doc:"Its first value. Empty if it has none."`
}

type ImportColumn struct {
	Name     string   `json:"name" example:"In Review"`
	Kind     string   `json:"kind" enum:"todo,doing,done,dropped"`
	Archived bool     `json:"archived"`
	Cards    int      `json:"cards" doc:"Archived ones too"`
	Titles   []string `json:"titles" doc:"Of its first few cards"`
}

type previewInput struct {
	Options
	api.Raw
}

func (h handlers) registerPreview(to *api.API) {
	api.Register(to, "POST /imports/preview", takingFile(api.Doc{
		ID: "previewImport", Summary: "See what importing a file would make",
		Description: "Takes the same file and options as importBoard, and writes nothing. Its guesses can be overruled with fields, kinds and people.",
	}), func(ctx context.Context, in *previewInput) (*api.Reply[ImportPreview], error) {
		var preview ImportPreview
		err := h.receive(ctx, in.Raw, func(file *io.SectionReader) (err error) {
			preview, err = h.importer.Preview(ctx, api.UserID(ctx), file, in.Options)
			return err
		})
		return api.Answer(preview, err)
	})
}

// Preview reads a file as Import does, and changes nothing.
func (i Importer) Preview(ctx context.Context, owner int64, source io.Reader, options Options) (ImportPreview, error) {
	file, err := i.open(ctx, owner, source, options)
	defer file.close()
	if err == nil {
		err = previewKey(ctx, i.DB.Queries, file.board)
	}
	return i.describe(ctx, owner, nil, file, err)
}

// describe takes the outcome of reading a file, since a table that is refused still has fields to show.
func (i Importer) describe(ctx context.Context, owner int64, boardID *int64, file parsed, err error) (ImportPreview, error) {
	preview := ImportPreview{Fields: []ImportField{}, NewColumns: []ImportColumn{}, People: []ImportedPerson{}}
	if file.board != nil {
		preview.SourceBoards, preview.SourceBoard = file.board.Offer.Names, file.board.Offer.Chosen
	}
	if file.layout != nil {
		preview.DateOrder = file.layout.DateOrder
		for _, field := range file.layout.Fields {
			if at := slices.IndexFunc(preview.Fields, func(f ImportField) bool { return f.Header == field.Header }); at >= 0 {
				preview.Fields[at].Example = cmp.Or(preview.Fields[at].Example, field.Example)
			} else {
				preview.Fields = append(preview.Fields, ImportField{Header: field.Header, Role: string(field.Role), Type: field.Type, Example: field.Example})
			}
		}
	}
	if problem, ok := errors.AsType[*api.Problem](err); ok && file.layout != nil {
		preview.Format, preview.Warnings, preview.Obstacle = file.format, []string{}, problem.Detail
		return preview, nil
	} else if err != nil {
		return preview, err
	}
	preview.ImportSummary, preview.Name, preview.TimeZone = file.summary(), draft.Shorten(file.name, draft.MaxName), file.board.Zone.String()
	preview.NewColumns = previewColumns(file.board)
	preview.People = previewPeople(file.board.People)
	return preview, suggestAccounts(ctx, i.DB.Queries, owner, boardID, preview.People)
}

func previewPeople(people []draft.Participant) []ImportedPerson {
	return api.Map(people[:min(len(people), mostPeopleListed)], func(p draft.Participant) ImportedPerson {
		return ImportedPerson{
			Name: p.Name, Email: p.Email, Username: p.Username, Cards: p.Cards, Comments: p.Comments, Actions: p.Actions,
			UserID: api.OrNull(p.Match.UserID), AwaitedEmail: api.OrNull(p.Match.Email),
		}
	})
}

func previewColumns(board *draft.Board) []ImportColumn {
	const titlesShown = 3
	columns := api.Map(board.Columns, func(c draft.Column) ImportColumn {
		return ImportColumn{Name: c.Name, Kind: c.Kind, Archived: c.ArchivedAt != nil, Titles: []string{}}
	})
	for _, card := range board.Cards {
		column := &columns[card.LastVisit().Column]
		if column.Cards++; len(column.Titles) < titlesShown {
			column.Titles = append(column.Titles, draft.Shorten(card.Title, 100))
		}
	}
	shown := columns[:0]
	for i, column := range columns {
		if board.Columns[i].DeletedAt == nil {
			shown = append(shown, column)
		}
	}
	return shown
}
