package api

import (
	"context"
	"errors"
	"net/http"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/markdown"
)

// MaxTextBody fits a request with 1 MB of text, since JSON can spell a byte in six.
const MaxTextBody = 6*markdown.MaxBytes + 1<<16

// Clash is a place that two people changed differently.
type Clash struct {
	Field  string `json:"field" enum:"title,body" doc:"body is a note's, or a card's description"`
	Base   string `json:"base" doc:"Empty if both inserted here"`
	Mine   string `json:"mine" doc:"Empty if the request deleted it"`
	Theirs string `json:"theirs"`
}

// Piece is a stretch of a body: settled text, or a clash.
type Piece struct {
	Text  string `json:"text" doc:"For a clash, mine and then theirs"`
	Clash *Clash `json:"clash,omitempty"`
}

// Text is what a save of a card or a note carries. Nil leaves a part alone.
type Text struct{ Title, Body *string }

// CheckMarkdown refuses text that is too large, or too deeply nested, to merge and show safely.
func CheckMarkdown(text *string) error {
	if text == nil {
		return nil
	}
	return refuseMarkdown(markdown.Check(*text))
}

func refuseMarkdown(err error) error {
	if errors.Is(err, markdown.ErrTooLong) || errors.Is(err, markdown.ErrTooComplex) {
		return Invalid("This cannot be saved: " + err.Error() + ".")
	}
	return err
}

// MergeText merges a stale save with the current text, against the version that it started from.
// If they cannot be merged it returns stale, with any clashes added. kind is "card" or "note".
func MergeText(ctx context.Context, q *dbgen.Queries, kind string, id, version int64, mine, theirs Text, stale *Problem) (Text, error) {
	base, err := q.RevisionGet(ctx, dbgen.RevisionGetParams{UserID: UserID(ctx), Kind: kind, SubjectID: id, Version: version})
	if errors.Is(err, pgx.ErrNoRows) {
		return Text{}, stale
	}
	if err != nil {
		return Text{}, err
	}

	var merged Text
	if mine.Title != nil && *mine.Title != base.Title {
		merged.Title = mine.Title
		if *theirs.Title != base.Title && *theirs.Title != *mine.Title {
			stale.Clashes = append(stale.Clashes, Clash{Field: "title", Base: base.Title, Mine: *mine.Title, Theirs: *theirs.Title})
		}
	}
	if mine.Body != nil {
		if merged.Body, err = mergeBody(base.Body, *mine.Body, *theirs.Body, stale); err != nil {
			return Text{}, err
		}
	}
	if len(stale.Clashes) > 0 {
		stale.Code, stale.Detail = "clash", "Someone else changed the same part. Nothing was saved."
		return Text{}, stale
	}
	return merged, nil
}

// mergeBody notes the pieces in problem, and returns the text, which counts only if nothing clashed.
func mergeBody(base, mine, theirs string, problem *Problem) (*string, error) {
	pieces, err := markdown.Pieces(base, mine, theirs)
	if err != nil {
		return nil, refuseMarkdown(err)
	}
	merged, clashes := markdown.Outcome(pieces)
	if len(clashes) == 0 {
		problem.Pieces = []Piece{{Text: merged}}
		return &merged, nil
	}

	for _, c := range clashes {
		problem.Clashes = append(problem.Clashes, *newClash(c))
	}
	problem.Pieces = Map(pieces, func(p markdown.Piece) Piece {
		if p.Clash == nil {
			return Piece{Text: p.Text}
		}
		return Piece{Text: p.Both, Clash: newClash(*p.Clash)}
	})
	return &merged, nil
}

func newClash(c markdown.Clash) *Clash {
	return &Clash{Field: "body", Base: c.Base, Mine: c.Mine, Theirs: c.Theirs}
}

// Stale refuses a save that started from some version other than current.
func Stale(noun string, current int64) *Problem {
	problem := NewProblem(http.StatusConflict, "stale_version", "Someone else changed this "+noun+" first.")
	problem.Version = current
	return problem
}
