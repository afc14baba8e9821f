package transfer

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/tempfile"
	"example.com/laneway/internal/transfer/export"
)

const mostCardsCopied = 10_000

var errTooManyToCopy = api.NewProblem(http.StatusConflict, "too_many",
	fmt.Sprintf("A board can be copied with at most %d cards. Copy it without them, or export and import it.", mostCardsCopied))

type BoardCopy struct {
	BoardID   int64  `json:"board_id" example:"1" doc:"One of the caller's boards, or a template that they could join"`
	Name      string `json:"name,omitempty" maxLength:"200" example:"Next launch" doc:"The board's own, if left out"`
	TimeZone  string `json:"time_zone,omitempty" maxLength:"100" doc:"The board's own, if left out"`
	WithCards bool   `json:"with_cards,omitempty" doc:"Those that are not archived, 10,000 at most"`
}

type copyInput struct {
	api.Idempotent

	Body BoardCopy
}

type BoardTemplate struct {
	ID          int64  `json:"id" example:"1"`
	Name        string `json:"name" example:"Product launch"`
	Description string `json:"description"`
}

type BoardTemplates struct {
	Templates []BoardTemplate `json:"templates"`
}

func (h handlers) registerCopy(to *api.API) {
	api.Register(to, "POST /boards/copy", api.Doc{
		ID: "copyBoard", Tag: "Templates", Summary: "Duplicate a board", Status: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict},
		Description: "The caller is the copy's only member. It has no history, no comments and nothing archived, and its rules and schedules are paused.",
	}, h.copyBoard)
	api.Register(to, "GET /board-templates", api.Doc{
		ID: "listBoardTemplates", Tag: "Templates", Summary: "List the boards that are offered as a start for new ones",
		Description: "The first 100 by name, of those that the caller is on or could join.", Errors: []int{http.StatusForbidden},
	}, h.listBoardTemplates)
}

func (h handlers) listBoardTemplates(ctx context.Context, _ *struct{}) (*api.Reply[BoardTemplates], error) {
	if err := api.RefuseGuest(ctx, h.db.Queries, "create boards"); err != nil {
		return nil, err
	}
	rows, err := h.db.BoardListTemplates(ctx, api.UserID(ctx))
	return api.Answer(BoardTemplates{api.Map(rows, func(row dbgen.BoardListTemplatesRow) BoardTemplate { return BoardTemplate(row) })}, err)
}

// copyBoard exports the board and imports that, so a copy has whatever an export does, and takes no lock on its source.
func (h handlers) copyBoard(ctx context.Context, in *copyInput) (*api.Reply[api.Board], error) {
	if err := api.RefuseGuest(ctx, h.db.Queries, "create boards"); err != nil {
		return nil, err
	}
	var board api.Board
	err := withFile(ctx, h.limits.uploads, func(file tempfile.File) error {
		files, err := h.exportForCopy(ctx, in.Body, file)
		if err == nil {
			board, err = h.importCopy(ctx, in.Body, file, files)
		}
		return err
	})
	return api.Answer(board, err)
}

// exportForCopy returns the attachments' files, which the copy shares.
func (h handlers) exportForCopy(ctx context.Context, asked BoardCopy, file io.Writer) (map[int]storedFile, error) {
	release, err := h.limits.exports.Acquire(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer release()
	return postgres.ReadLong(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (map[int]storedFile, error) {
		cards, err := q.BoardGetForCopy(ctx, dbgen.BoardGetForCopyParams{BoardID: asked.BoardID, UserID: api.UserID(ctx)})
		if err != nil {
			return nil, api.OrNotFound(err, "board")
		} else if asked.WithCards && cards > mostCardsCopied {
			return nil, errTooManyToCopy
		}
		board, err := export.OpenForCopy(ctx, q, asked.BoardID, api.UserID(ctx), asked.WithCards)
		if err != nil {
			return nil, err
		}
		buffered := bufio.NewWriter(file)
		if err := board.JSON(ctx, buffered); err != nil {
			return nil, err
		}
		files := make(map[int]storedFile, len(board.Attachments))
		for i, a := range board.Attachments {
			files[i] = storedFile{a.FileID, imaging.Info{MediaType: a.MediaType, Width: int(a.Width), Height: int(a.Height)}}
		}
		return files, buffered.Flush()
	})
}

func (h handlers) importCopy(ctx context.Context, asked BoardCopy, file tempfile.File, files map[int]storedFile) (api.Board, error) {
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return api.Board{}, err
	}
	release, err := h.limits.startImport(ctx, size)
	if err != nil {
		return api.Board{}, err
	}
	defer release()
	options := Options{Name: asked.Name, TimeZone: asked.TimeZone}
	copied, err := read(ctx, h.db, api.UserID(ctx), options, text(io.NewSectionReader(file, 0, size), nil, options))
	if err != nil {
		return api.Board{}, err
	}
	return h.buildForCaller(ctx, copied.board, files)
}
