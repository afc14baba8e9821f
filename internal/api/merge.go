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

func refuseMarkdown(err error) error {
	if errors.Is(err, markdown.ErrTooLong) || errors.Is(err, markdown.ErrTooComplex) {
		return Invalid("This cannot be saved: " + err.Error() + ".")
	}
	return err
}

// A Merge is one save's merge with whatever was saved since the version that it started from.
// Use it through SaveMerging.
type Merge struct {
	Kind        string // "card" or "note"
	ID, Version int64
	Mine        Text

	base *dbgen.RevisionGetRow
	last *bodyMerge // spares a write that is replayed the work

	prepared   bool
	mayBeLarge bool // the save has its place among largeTexts
}

type bodyMerge struct {
	theirs string
	pieces []markdown.Piece
	err    error
}

// With merges with the current text. If that cannot be done it returns stale, with any clashes added.
func (m *Merge) With(ctx context.Context, q *dbgen.Queries, theirs Text, stale *Problem) (_ Text, err error) {
	if !m.prepared {
		return Text{}, errMergeUnprepared
	}
	if m.base == nil {
		row, err := q.RevisionGet(ctx, dbgen.RevisionGetParams{UserID: UserID(ctx), Kind: m.Kind, SubjectID: m.ID, Version: m.Version})
		if errors.Is(err, pgx.ErrNoRows) {
			return Text{}, stale
		}
		if err != nil {
			return Text{}, err
		}
		m.base = &row
	}

	base, mine := m.base, m.Mine
	var merged Text
	if mine.Title != nil && *mine.Title != base.Title {
		merged.Title = mine.Title
		if *theirs.Title != base.Title && *theirs.Title != *mine.Title {
			stale.Clashes = append(stale.Clashes, Clash{Field: "title", Base: base.Title, Mine: *mine.Title, Theirs: *theirs.Title})
		}
	}
	if mine.Body != nil {
		if merged.Body, err = m.mergeBody(*theirs.Body, stale); err != nil {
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
func (m *Merge) mergeBody(theirs string, problem *Problem) (*string, error) {
	if m.last == nil || m.last.theirs != theirs {
		if !m.mayBeLarge && len(m.base.Body)+len(*m.Mine.Body)+len(theirs) > largeText {
			return nil, errMergeLarge
		}
		m.last = &bodyMerge{theirs: theirs}
		m.last.pieces, m.last.err = markdown.Pieces(m.base.Body, *m.Mine.Body, theirs)
	}
	pieces, err := m.last.pieces, m.last.err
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
