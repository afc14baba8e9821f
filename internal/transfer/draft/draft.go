// Package draft is a board in memory, on its way into the database. Each file format has a
// reader that makes one, so limits and loading are the same for all of them.
package draft

import (
	"fmt"
	"time"
)

type Board struct {
	Name     string
	Zone     *time.Location
	Columns  []Column // in order
	Labels   []Label
	Cards    []Card // those in one column are in order
	Warnings Warnings
}

type Column struct {
	Name       string
	Kind       string
	WIPLimit   *int32 // soft
	ArchivedAt *time.Time
}

type Label struct{ Name, Color string }

type Card struct {
	Number        int64 // zero takes the next free one
	Title         string
	Description   string
	Due           *time.Time // only its date counts
	Estimate      *float64
	BlockedReason string
	Labels        []int // indexes into Board.Labels
	Assignees     []int64
	Comments      []Comment
	// Visits is the card's history, oldest first, and is never empty. The last one
	// says where the card is. If that has ended, the card is archived.
	Visits             []Visit
	CreatedAt          time.Time
	CreatedAtEstimated bool
}

// A Visit is one stay in a column.
type Visit struct {
	Column         int // an index into Board.Columns
	EnteredAt      time.Time
	LeftAt         *time.Time
	By             Person
	HistoryMissing bool // the file lacks what came just before
}

type Comment struct {
	Body      string
	By        Person
	CreatedAt time.Time
}

// A Person is a user, or only a name, or unknown.
type Person struct {
	UserID int64
	Name   string
}

func (c *Card) LastVisit() *Visit { return &c.Visits[len(c.Visits)-1] }

// Moves counts the changes of column whose time is known.
func (c *Card) Moves() (moves int) {
	for i, visit := range c.Visits[1:] {
		if visit.Column != c.Visits[i].Column && !visit.HistoryMissing {
			moves++
		}
	}
	return moves
}

// An UnreadableError tells a person what is wrong with their file.
type UnreadableError string

func (e UnreadableError) Error() string { return string(e) }

func Unreadable(format string, args ...any) error {
	return UnreadableError(fmt.Sprintf(format, args...))
}
