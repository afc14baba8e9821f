// Package native is Laneway's own JSON: its shapes, and their reader. docs/exporting.md describes it.
//
// A file holds no database ids. Cards go by their numbers, and columns, labels, notes,
// canvases and attachments by their places in their lists, counted from 1.
package native

import (
	"encoding/json"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
)

const (
	Format = "laneway"
	// Version rises when a key changes its meaning. An older reader refuses a new key by itself.
	Version = 1
)

type Board struct {
	Name           string   `json:"name"`
	Key            string   `json:"key,omitempty"`
	FormerKeys     []string `json:"former_keys,omitempty"`
	Description    string   `json:"description,omitempty"`
	Color          string   `json:"color,omitempty"`
	TimeZone       string   `json:"time_zone"`
	Rollup         string   `json:"rollup"`
	LastCardNumber int64    `json:"last_card_number"`
	ExportedBy     string   `json:"exported_by"` // an email address
}

// A Person is known only by name, unless they are the exporter.
type Person struct {
	Name     string `json:"name"`
	Exporter bool   `json:"exporter,omitempty"`
}

type Column struct {
	Name       string     `json:"name"`
	Kind       string     `json:"kind"`
	Progress   *int16     `json:"progress,omitempty"`
	WIPLimit   *int32     `json:"wip_limit,omitempty"`
	WIPMode    string     `json:"wip_mode"`
	Waiting    bool       `json:"waiting,omitempty"`
	ArchivedAt *time.Time `json:"archived_at,omitempty"`
	DeletedAt  *time.Time `json:"deleted_at,omitempty"`
}

type Label struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

type Field struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	OnFace  bool     `json:"on_face,omitempty"`
	Options []string `json:"options,omitempty"`
}

type Card struct {
	Number      int64  `json:"number,omitempty"`
	OldKey      string `json:"old_key,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Save

	Parent int64  `json:"parent,omitempty"`
	Share  *int16 `json:"share,omitempty"`
	cardfield.Sparse

	Fields             map[string]any `json:"fields,omitempty"` // by name
	Links              []Link         `json:"links,omitempty"`
	Labels             []int          `json:"labels,omitempty"`
	Assignees          []Person       `json:"assignees,omitempty"`
	CreatedAt          time.Time      `json:"created_at"`
	CreatedAtEstimated bool           `json:"created_at_estimated,omitempty"`
	Visits             []Visit        `json:"visits"`
	Changes            []Change       `json:"changes,omitempty"`

	Issues       []draft.Issue       `json:"issues,omitempty"`
	PullRequests []draft.PullRequest `json:"pull_requests,omitempty"`
}

// A Link says that its card is blocked by, related to, or a duplicate of the card with a number.
type Link struct {
	Kind string `json:"kind"`
	Card int64  `json:"card"`
}

// A FormerCard has left the board. It has only its creation, labels, assignees and visits,
// unless the board keeps a copy of it. TakenBy says that it does.
type FormerCard struct {
	Card

	TakenBy  *Person `json:"taken_by,omitempty"`
	Children []int64 `json:"children,omitempty"`
	Notes    []int   `json:"notes,omitempty"`
}

type Save struct {
	Version int64      `json:"version,omitempty"`
	SavedBy Person     `json:"saved_by,omitzero"`
	SavedAt *time.Time `json:"saved_at,omitempty"`
}

type Visit struct {
	Column         int        `json:"column"`
	EnteredAt      time.Time  `json:"entered_at"`
	LeftAt         *time.Time `json:"left_at,omitempty"`
	By             Person     `json:"by,omitzero"`
	HistoryMissing bool       `json:"history_missing,omitempty"`
	EntryUnknown   bool       `json:"entry_unknown,omitempty"`
}

type Change struct {
	Field string    `json:"field"`
	From  *string   `json:"from,omitempty"`
	To    *string   `json:"to,omitempty"`
	By    Person    `json:"by,omitzero"`
	At    time.Time `json:"at"`
}

type Comment struct {
	Card      int64      `json:"card"`
	Body      string     `json:"body"`
	By        Person     `json:"by,omitzero"`
	CreatedAt time.Time  `json:"created_at"`
	EditedAt  *time.Time `json:"edited_at,omitempty"`
	Reactions []Reaction `json:"reactions,omitempty"`

	OnIssues []draft.IssueComment `json:"on_issues,omitempty"`
}

type Reaction struct {
	Emoji api.Emoji `json:"emoji"`
	By    Person    `json:"by,omitzero"`
}

// Content is one version of a text or a drawing.
type Content struct {
	Title string          `json:"title"`
	Body  string          `json:"body,omitempty"`
	Scene json.RawMessage `json:"scene,omitempty"`
	Save
}

// A Document is a note or a canvas.
type Document struct {
	Content

	Cards      []int64    `json:"cards,omitempty"`
	ArchivedAt *time.Time `json:"archived_at,omitempty"`
}

// A Revision is an earlier version of one card, note or canvas.
type Revision struct {
	Card     int64 `json:"card,omitempty"`
	Note     int   `json:"note,omitempty"`
	Canvas   int   `json:"canvas,omitempty"`
	SetAside bool  `json:"set_aside,omitempty"`
	Content
}

// An Attachment lists a file of one card or note. Its bytes are in the archive around the JSON, if there is one.
type Attachment struct {
	Card      int64     `json:"card,omitempty"`
	Note      int       `json:"note,omitempty"`
	Name      string    `json:"name"`
	Size      int64     `json:"size"`
	InComment bool      `json:"in_comment,omitempty"`
	Cover     bool      `json:"cover,omitempty"`
	By        Person    `json:"by,omitzero"`
	CreatedAt time.Time `json:"created_at"`
}
