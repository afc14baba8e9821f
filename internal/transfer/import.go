package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/trello"
)

// Options are the choices that a file leaves open.
type Options struct {
	Name     string `query:"name" maxLength:"200" doc:"The new board's name, in place of the one in the file"`
	TimeZone string `query:"time_zone" default:"UTC" maxLength:"100" doc:"The board's, which decides on which day a due time falls"`
}

// ImportReport says what came in. Its counts include what is archived.
type ImportReport struct {
	BoardID  int64    `json:"board_id" example:"1"`
	Columns  int      `json:"columns" example:"6" doc:"Archived ones too"`
	Cards    int      `json:"cards" example:"69" doc:"Archived ones too"`
	Comments int      `json:"comments" example:"45"`
	Moves    int      `json:"moves" example:"68" doc:"Past moves between columns, now in the cards' history"`
	Warnings []string `json:"warnings" doc:"What did not come in as it was, and why"`
}

var errTooLarge = api.NewProblem(http.StatusRequestEntityTooLarge, "too_large", "The file is larger than 200 MB, which is the most that can be imported.")

// Import makes a board for owner from a file, or changes nothing.
func Import(ctx context.Context, db *postgres.DB, owner int64, file io.Reader, options Options) (ImportReport, error) {
	board, err := read(file, options)
	if err != nil {
		return ImportReport{}, err
	}
	return build(ctx, db, loadAndReport(owner, board))
}

// read consumes the whole file, unless it fails.
func read(file io.Reader, options Options) (*draft.Board, error) {
	zone, err := loadZone(options.TimeZone)
	if err != nil {
		return nil, err
	}
	file = http.MaxBytesReader(nil, io.NopCloser(file), draft.MaxFileBytes)
	text := transform.NewReader(file, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))

	now := time.Now()
	board, err := trello.Read(text, zone, now)
	if err != nil {
		return nil, explain(err)
	}
	board.Name = cmp.Or(strings.TrimSpace(options.Name), board.Name)
	return board, explain(board.Fit(now))
}

func explain(err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = draft.Unreadable("The file is not UTF-8 text. Import it as it was exported, unzipped, or save it again as UTF-8.")
	}
	if cause, ok := errors.AsType[draft.UnreadableError](err); ok {
		return api.NewProblem(http.StatusUnprocessableEntity, "unreadable_file", cause.Error())
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return errTooLarge
	}
	return err
}

func loadAndReport(owner int64, board *draft.Board) postgres.Func[ImportReport] {
	return func(ctx context.Context, q *dbgen.Queries) (ImportReport, error) {
		id, err := load(ctx, q, owner, board)
		report := ImportReport{BoardID: id, Columns: len(board.Columns), Cards: len(board.Cards), Warnings: board.Warnings.Sentences()}
		for _, card := range board.Cards {
			report.Comments += len(card.Comments)
			report.Moves += card.Moves()
		}
		return report, err
	}
}
