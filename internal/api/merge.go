package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/markdown"
	"example.com/laneway/internal/postgres"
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
	Text  string `json:"text" doc:"For a clash, both sides"`
	Clash *Clash `json:"clash,omitempty"`
}

// Text is what a save of a card or a note carries. Nil leaves a part alone.
type Text struct {
	Title *string `json:"title,omitempty" minLength:"1" maxLength:"1000"`
	Body  *string `json:"body,omitempty" maxLength:"1000000" doc:"A note's body, or a card's description"`
}

// MergeOptions is embedded in the body of a save that merges.
type MergeOptions struct {
	Base     *Text `json:"base,omitempty" doc:"What the edit started from, where that is not the text of version. Whoever typed on during a save that merged gives the text that they sent."`
	SetAside *Text `json:"set_aside,omitempty" doc:"Text to keep as a version of its own, just before this save's: the side of a clash that was not chosen"`
}

// CheckSave is CheckMarkdown for a save's body, and for what it sets aside.
func (o MergeOptions) CheckSave(ctx context.Context, db *postgres.DB, touches postgres.Touches, body *string) error {
	if err := CheckMarkdown(ctx, db, touches, body); err != nil || o.SetAside == nil {
		return err
	}
	return CheckMarkdown(ctx, db, touches, o.SetAside.Body)
}

func refuseMarkdown(err error) error {
	if errors.Is(err, markdown.ErrTooLong) || errors.Is(err, markdown.ErrTooComplex) {
		return Invalid("This cannot be saved: " + err.Error() + ".")
	}
	return err
}

// A Merge is one save's merge with whatever was saved since the version that it started from.
// Use it through SaveMerging.
type Merge struct {
	MergeOptions

	Kind        string // "card" or "note"
	ID, Version int64
	Mine        Text

	base *dbgen.RevisionGetRow
	last *bodyMerge // cached, so that a retried write does not merge again

	prepared   bool
	mayBeLarge bool // the save holds a slot in largeTexts
}

type bodyMerge struct {
	theirs string
	pieces []markdown.Piece
	err    error
}

// PlainVersion is the version at which Mine can be saved as it is. With a Base there is none, and it is 0.
func (m *Merge) PlainVersion() int64 {
	if m.Base != nil {
		return 0
	}
	return m.Version
}

// Finish follows the write that succeeded, which found the text at that version.
func (m *Merge) Finish(ctx context.Context, q *dbgen.Queries, version int64) error {
	if m.SetAside == nil {
		return nil
	}
	return q.RevisionSetAside(ctx, dbgen.RevisionSetAsideParams{
		Actor: UserID(ctx), Kind: m.Kind, SubjectID: m.ID, Replaced: version, Title: m.SetAside.Title, Body: m.SetAside.Body,
	})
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
		if m.Base != nil {
			row.Title, row.Body = *cmp.Or(m.Base.Title, &row.Title), *cmp.Or(m.Base.Body, &row.Body)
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
