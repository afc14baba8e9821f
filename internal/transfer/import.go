package transfer

import (
	"context"
	"io"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/filestore"
	"example.com/laneway/internal/postgres"
)

// ImportSummary says what a file brings. Its counts include what is archived.
type ImportSummary struct {
	Format      string   `json:"format" enum:"laneway,trello,wekan,deck,vikunja,planka,jira,linear,asana,clickup,monday,notion,planner,github,azure,pivotal,plane,todoist,ticktick,kanboard,stages,spreadsheet" doc:"The tool that the file was recognized as coming from"`
	Columns     int      `json:"columns" example:"6" doc:"Archived ones too"`
	Cards       int      `json:"cards" example:"69" doc:"Archived ones too"`
	Comments    int      `json:"comments" example:"45"`
	Moves       int      `json:"moves" example:"68" doc:"Past moves between columns, now in the cards' history"`
	Parents     int      `json:"parents" example:"12" doc:"Links from a card to its parent"`
	Notes       int      `json:"notes"`
	Canvases    int      `json:"canvases"`
	Files       int      `json:"files" doc:"Attachments whose bytes are in the file"`
	TrelloFiles int      `json:"trello_files,omitempty" doc:"Uploads that stay at Trello, for fetchTrelloFiles"`
	Warnings    []string `json:"warnings" doc:"What did not come in as it was, and why"`
}

type ImportReport struct {
	ImportSummary

	BoardID int64         `json:"board_id" example:"1"`
	Update  *ImportUpdate `json:"update,omitempty" doc:"For a board that existed. The other counts are then the file's."`
}

// ImportProgress counts the cards that have been written. An archive's files are stored first.
type ImportProgress struct {
	Done       int `json:"done"`
	Total      int `json:"total"`
	FilesDone  int `json:"files_done,omitempty"`
	FilesTotal int `json:"files_total,omitempty" doc:"Only while files are being stored"`
}

// An Importer makes boards from files.
type Importer struct {
	DB    *postgres.DB
	Files *filestore.Store
	// MaxUpload is the size of the largest attachment that an archive may bring.
	MaxUpload int64
}

// Import makes a board for owner from a file, or changes nothing.
func (i Importer) Import(ctx context.Context, owner int64, source io.Reader, options Options, tell func(ImportProgress)) (report ImportReport, err error) {
	file, err := i.open(ctx, owner, source, options)
	defer file.close()
	if err != nil {
		return report, err
	}
	files, err := i.storeFiles(ctx, file, tell)
	if err == nil {
		report, err = build(ctx, i.DB, func(ctx context.Context, q *dbgen.Queries) (ImportReport, error) {
			id, err := load(ctx, q, owner, file.board, files, &file, tell)
			return ImportReport{ImportSummary: file.summary(), BoardID: id}, err
		})
	}
	if err != nil || postgres.Repeated(ctx) {
		for _, stored := range files {
			i.Files.Discard(ctx, stored.id)
		}
	}
	return report, explain(err)
}

func (file parsed) summary() ImportSummary {
	board := file.board
	summary := ImportSummary{
		Format: file.format, Cards: len(board.Cards), Notes: len(board.Notes), Canvases: len(board.Canvases),
		Files: len(file.present), TrelloFiles: board.LinkedFiles, Warnings: board.Warnings.Sentences(),
	}
	for _, column := range board.Columns {
		if column.DeletedAt == nil {
			summary.Columns++
		}
	}
	for _, card := range board.Cards {
		summary.Comments += len(card.Comments)
		summary.Moves += card.Moves()
		if card.Parent != nil {
			summary.Parents++
		}
	}
	return summary
}
