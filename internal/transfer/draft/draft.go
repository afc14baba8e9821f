// Package draft is a board in memory, on its way into the database. Each file format has a
// reader that makes one, so limits and loading are the same for all of them.
package draft

import (
	"fmt"
	"slices"
	"time"

	"example.com/laneway/internal/cardfield"
)

type Board struct {
	Name        string
	Keys        []string // the one that it had, and then its earlier ones
	Description string
	Color       string // none if empty
	Zone        *time.Location
	Rollup      string   // "shares" if empty
	LastNumber  int64    // the highest that a card has had, if known
	Columns     []Column // in order
	Labels      []Label
	Fields      []Field
	Templates   []Template
	Schedules   []Schedule
	Cards       []Card // those in one column are in order
	FormerCards []FormerCard
	Notes       []Document
	Canvases    []Document
	Attachments []Attachment
	Views       []View
	Clock       string            // how a table's ChangedAt were read. Those of two files compare only if this is the same.
	LinkedFiles int               // uploads that stay at Trello until they are fetched
	Offer       Offer             // if the file has several boards
	Emails      map[string]string // of people, by name
	Rules       []Rule
	Warnings    Warnings
	People      []Participant // see ListPeople
	// FittedLabels is where each of the file's labels is in Labels, once Fit has merged those of one name.
	FittedLabels []int

	overflow   overflow
	fieldIndex fieldIndex
	usernames  map[string]string // by name
}

type Column struct {
	SourceID   string // by which a newer export knows it, if not by its name
	Name       string
	Kind       string
	Progress   *int16
	WIPLimit   *int32
	WIPMode    string // "soft" if empty
	Waiting    bool
	ArchivedAt *time.Time
	DeletedAt  *time.Time // only history passes through it
}

type Label struct{ Name, Color string }

// A Field is a custom field. Cards' values name it, and its options, by name.
type Field struct {
	Name, Type string
	OnFace     bool
	Options    []string
}

type Card struct {
	cardfield.Values

	Number       int64  // zero takes the next free one
	Key          string // in the tool that it comes from
	SourceID     string // by which a newer export knows it, if not by its key
	Title        string
	Description  string
	Parent       *int           // an index into Board.Cards
	Share        *int16         // if someone set it
	Labels       []int          // indexes into Board.Labels
	Fields       map[string]any // by name
	Links        []Link
	Issues       []Issue
	PullRequests []PullRequest
	Assignees    []Person
	Comments     []Comment
	Changes      []Change
	Saved        Save // of the title and description
	Revisions    []Revision
	// Visits is the card's history, oldest first, and is never empty. The last one
	// says where the card is. If that has ended, the card is archived.
	Visits             []Visit
	CreatedAt          time.Time
	CreatedAtEstimated bool
	ChangedAt          time.Time // last, in the tool that it comes from. Zero if the file does not say.

	offloaded extent // see Offload
}

// A FormerCard has left the board, which keeps its visits. Its text and comments count only if TakenBy is set.
type FormerCard struct {
	Card

	TakenBy  *Person
	Children []int // indexes into Board.Cards
	Notes    []int // indexes into Board.Notes
}

// A Visit is one stay in a column.
type Visit struct {
	Column         int // an index into Board.Columns
	EnteredAt      time.Time
	LeftAt         *time.Time
	By             Person
	HistoryMissing bool // the file lacks what came just before
	EntryUnknown   bool // and when it began: EnteredAt is only a time by which it had
}

type Comment struct {
	Body      string
	By        Person
	CreatedAt time.Time
	StatedAt  time.Time // as the file has it, if CreatedAt had to differ. That of an undated comment is Undated.
	EditedAt  *time.Time
	Reactions []Reaction
	OnIssues  []IssueComment
}

// Undated stands for a time that a file lacks.
var Undated = time.Unix(0, 0)

type Reaction struct {
	Emoji string
	By    Person
}

// A Change is a past edit of one of a card's fields. Where cardfield.NamesCard, the values are card numbers.
type Change struct {
	Field    string
	From, To *string
	By       Person
	At       time.Time
}

// A Save is a text's version number, and who saved it. The zero value is a first version.
type Save struct {
	Version int64
	By      Person
	At      *time.Time
}

// A Revision is one version of a card's text, a note or a canvas.
type Revision struct {
	Save

	Title string
	Body  string // for a canvas, its scene as JSON, where each card_id is a card's number

	SetAside bool // it was never the current text
}

// A Document is a note or a canvas.
type Document struct {
	Revision

	Revisions  []Revision // the earlier ones
	Cards      []int      // those that a note is linked to
	ArchivedAt *time.Time
}

// A Person is a user, or only a name, or unknown.
type Person struct {
	UserID int64
	Name   string
}

func (c *Card) LastVisit() *Visit { return &c.Visits[len(c.Visits)-1] }

// UpdatedAt is when the card was last moved, edited or commented on.
func (c *Card) UpdatedAt() time.Time {
	times := []time.Time{c.LastVisit().EnteredAt}
	for _, change := range c.Changes {
		times = append(times, change.At)
	}
	for _, comment := range c.Comments {
		times = append(times, comment.CreatedAt)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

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
