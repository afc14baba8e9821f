package draft

import "time"

// What ties a card to repositories. Only Laneway's own files have these, in these same shapes.

type Repository struct {
	Host         string `json:"host"`
	RepositoryID int64  `json:"repository_id"`
}

// An Issue lets a card pair up again when its board is connected to the repository.
type Issue struct {
	Repository

	Number int64  `json:"number"`
	URL    string `json:"url"`
	Agreed struct {
		Card  AgreedValues `json:"card"`
		Issue AgreedValues `json:"issue"`
	} `json:"agreed"`
}

// AgreedValues are one side's, when the two were last in step.
type AgreedValues struct {
	Title   string   `json:"title"`
	Body    *string  `json:"body,omitempty"` // nil if it is the card's description
	Closed  bool     `json:"closed"`
	Dropped bool     `json:"dropped,omitempty"`
	Labels  []string `json:"labels,omitempty"`
}

// An IssueComment is the other half of a synced comment.
type IssueComment struct {
	Repository

	ID       int64 `json:"id"`
	Outgoing bool  `json:"outgoing,omitempty"` // the card's is the original
}

type PullRequest struct {
	Repository

	Name      string    `json:"repository"`
	Number    int64     `json:"number"`
	Title     string    `json:"title"`
	URL       string    `json:"url"`
	Branch    string    `json:"branch"`
	State     string    `json:"state"`
	FromFork  bool      `json:"from_fork,omitempty"`
	UpdatedAt time.Time `json:"updated_at"`
}
