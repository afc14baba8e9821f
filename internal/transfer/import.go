package transfer

import (
	"context"
	"io"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// ImportSummary says what a file brings. Its counts include what is archived.
type ImportSummary struct {
	Format   string   `json:"format" enum:"laneway,trello,jira,linear,stages,spreadsheet"`
	Columns  int      `json:"columns" example:"6" doc:"Archived ones too"`
	Cards    int      `json:"cards" example:"69" doc:"Archived ones too"`
	Comments int      `json:"comments" example:"45"`
	Moves    int      `json:"moves" example:"68" doc:"Past moves between columns, now in the cards' history"`
	Parents  int      `json:"parents" example:"12" doc:"Links from a card to its parent"`
	Notes    int      `json:"notes"`
	Canvases int      `json:"canvases"`
	Warnings []string `json:"warnings" doc:"What did not come in as it was, and why"`
}

type ImportReport struct {
	ImportSummary

	BoardID int64 `json:"board_id" example:"1"`
}

// ImportProgress counts the cards that have been written.
type ImportProgress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Import makes a board for owner from a file, or changes nothing.
func Import(ctx context.Context, db *postgres.DB, owner int64, source io.Reader, options Options, tell func(ImportProgress)) (ImportReport, error) {
	file, err := read(ctx, db, owner, source, options)
	if err != nil {
		return ImportReport{}, err
	}
	return build(ctx, db, loadAndReport(owner, file, tell))
}

func loadAndReport(owner int64, file parsed, tell func(ImportProgress)) postgres.Func[ImportReport] {
	return func(ctx context.Context, q *dbgen.Queries) (ImportReport, error) {
		id, err := load(ctx, q, owner, file.board, tell)
		return ImportReport{ImportSummary: file.summary(), BoardID: id}, err
	}
}

func (file parsed) summary() ImportSummary {
	board := file.board
	summary := ImportSummary{
		Format: file.format, Cards: len(board.Cards), Notes: len(board.Notes), Canvases: len(board.Canvases), Warnings: board.Warnings.Sentences(),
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
