package deck

import (
	"encoding/json"
	"io"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

type board struct {
	Title  string
	Owner  user
	Labels []label
	Shares []participation
	Stacks []stack
}

type stack struct {
	ID        int64
	Title     string
	Order     float64
	IsDone    bool
	DeletedAt kanban.Time
	Cards     []card
}

type card struct {
	ID              int64           `json:"id"`
	Title           string          `json:"title"`
	Description     string          `json:"description"`
	Order           float64         `json:"order"`
	Owner           user            `json:"owner"`
	Archived        bool            `json:"archived"`
	CreatedAt       kanban.Time     `json:"createdAt"`
	LastModified    kanban.Time     `json:"lastModified"`
	DeletedAt       kanban.Time     `json:"deletedAt"`
	Start           kanban.Time     `json:"startdate"`
	Due             kanban.Time     `json:"duedate"`
	Done            kanban.Time     `json:"done"`
	Labels          []label         `json:"labels"`
	Assigned        []participation `json:"assignedUsers"`
	DependsOn       []int64         `json:"dependentCards"`
	Comments        []comment       `json:"comments"`
	CommentCount    int             `json:"commentsCount"`
	Attachments     []attachment    `json:"attachments"`
	AttachmentCount int             `json:"attachmentCount"`
}

type label struct {
	Title string `json:"title"`
	Color string `json:"color"`
}

type participation struct {
	Participant user `json:"participant"`
}

// A user is an object, or only its id.
type user struct {
	ID   string `json:"uid"`
	Name string `json:"displayname"`
}

func (u *user) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &u.ID)
	}
	type object user
	return json.Unmarshal(data, (*object)(u))
}

type comment struct {
	ActorID   string      `json:"actorId"`
	Message   string      `json:"message"`
	CreatedAt kanban.Time `json:"creationDateTime"`
}

type attachment struct {
	Name      string      `json:"data"`
	CreatedBy string      `json:"createdBy"`
	CreatedAt kanban.Time `json:"createdAt"`
	Content   string      `json:"contentBase64"`
}

func decode(text io.Reader) (boards []board, warnings draft.Warnings, err error) {
	d := jsonfile.NewDecoder(text, jsonfile.Format{
		Tool: "Nextcloud Deck", Advice: "In Deck, open the board's menu, and choose “Export board”, then JSON.", EntryMegabytes: 4,
	})
	stackFields := func(s *stack) jsonfile.Fields {
		return jsonfile.Fields{
			"id": d.Into(&s.ID), "title": d.Into(&s.Title), "order": d.Into(&s.Order), "isDoneColumn": d.Into(&s.IsDone), "deletedAt": d.Into(&s.DeletedAt),
			"cards": jsonfile.Collect(d, &s.Cards, draft.MaxCards, func(c card) int {
				return 3 + len(c.Labels) + len(c.Assigned) + len(c.DependsOn) + len(c.Comments) + len(c.Attachments) // a card is large, and every board's are held
			}),
		}
	}
	_, err = d.Decode(jsonfile.Fields{"boards": d.Members(jsonfile.Append(d, &boards, draft.MaxCandidates, func(b *board) jsonfile.Fields {
		return jsonfile.Fields{
			"title": d.Into(&b.Title), "owner": d.Into(&b.Owner),
			"labels": jsonfile.Collect(d, &b.Labels, draft.MaxItems, nil),
			"acl":    jsonfile.Collect(d, &b.Shares, draft.MaxItems, nil),
			"stacks": d.Members(jsonfile.Append(d, &b.Stacks, draft.MaxColumns, stackFields)),
		}
	}))})
	return boards, d.Warnings, err
}
