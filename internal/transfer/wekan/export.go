package wekan

import (
	"encoding/json"
	"io"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

// export is the part of Wekan's file that we use.
type export struct {
	Title, Description string
	Archived           bool
	Lists              []list
	Swimlanes          []swimlane
	Labels             []label
	Cards              []card
	Users              []user
	Fields             []field
	Comments           []comment
	Activities         []activity
	Checklists         []checklist
	Items              []item
	Attachments        []attachment
	Rules              []jsonfile.Ignored
}

type list struct {
	ID         string      `json:"_id"`
	Title      string      `json:"title"`
	Sort       float64     `json:"sort"`
	SwimlaneID string      `json:"swimlaneId"`
	Archived   bool        `json:"archived"`
	ArchivedAt kanban.Time `json:"archivedAt"`
	WIPLimit   struct {
		Value   float64 `json:"value"`
		Enabled bool    `json:"enabled"`
		Soft    bool    `json:"soft"`
	} `json:"wipLimit"`
}

type swimlane struct {
	ID         string      `json:"_id"`
	Title      string      `json:"title"`
	Sort       float64     `json:"sort"`
	Archived   bool        `json:"archived"`
	ArchivedAt kanban.Time `json:"archivedAt"`
}

type label struct {
	ID    string `json:"_id"`
	Name  string `json:"name"`
	Color string `json:"color"`
}

type card struct {
	ID           string      `json:"_id"`
	Number       int64       `json:"cardNumber"`
	Title        string      `json:"title"`
	Description  string      `json:"description"`
	ListID       string      `json:"listId"`
	SwimlaneID   string      `json:"swimlaneId"`
	ParentID     string      `json:"parentId"`
	CoverID      string      `json:"coverId"`
	UserID       string      `json:"userId"`
	Sort         float64     `json:"sort"`
	Color        string      `json:"color"`
	LabelIDs     []string    `json:"labelIds"`
	Members      []string    `json:"members"`
	Assignees    []string    `json:"assignees"`
	RequestedBy  string      `json:"requestedBy"`
	AssignedBy   string      `json:"assignedBy"`
	SpentTime    float64     `json:"spentTime"`
	Archived     bool        `json:"archived"`
	DueComplete  bool        `json:"dueComplete"`
	ArchivedAt   kanban.Time `json:"archivedAt"`
	CreatedAt    kanban.Time `json:"createdAt"`
	LastActivity kanban.Time `json:"dateLastActivity"`
	ReceivedAt   kanban.Time `json:"receivedAt"`
	StartAt      kanban.Time `json:"startAt"`
	DueAt        kanban.Time `json:"dueAt"`
	EndAt        kanban.Time `json:"endAt"`
	Values       []struct {
		ID    string `json:"_id"`
		Value any    `json:"value"`
	} `json:"customFields"`
	Vote struct {
		Question string `json:"question"`
	} `json:"vote"`
	Poker struct {
		Estimation json.RawMessage `json:"estimation"` // a number, perhaps in quotes
	} `json:"poker"`
}

type user struct {
	ID       string `json:"_id"`
	Username string `json:"username"`
	Profile  struct {
		Fullname string `json:"fullname"`
	} `json:"profile"`
}

type field struct {
	ID       string `json:"_id"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Settings struct {
		Options []label `json:"dropdownItems"`
	} `json:"settings"`
}

type comment struct {
	CardID    string      `json:"cardId"`
	UserID    string      `json:"userId"`
	Text      string      `json:"text"`
	CreatedAt kanban.Time `json:"createdAt"`
}

type activity struct {
	Type      string      `json:"activityType"`
	CardID    string      `json:"cardId"`
	UserID    string      `json:"userId"`
	ListID    string      `json:"listId"`
	OldListID string      `json:"oldListId"`
	CreatedAt kanban.Time `json:"createdAt"`
}

type checklist struct {
	ID     string  `json:"_id"`
	CardID string  `json:"cardId"`
	Title  string  `json:"title"`
	Sort   float64 `json:"sort"`
	Items  []item  `json:"items"` // before 2018
}

type item struct {
	ChecklistID string  `json:"checklistId"`
	Title       string  `json:"title"`
	Sort        float64 `json:"sort"`
	IsFinished  bool    `json:"isFinished"`
}

type attachment struct {
	ID     string `json:"_id"`
	CardID string `json:"cardId"`
	Name   string `json:"name"`
	File   string `json:"file"`
	URL    string `json:"url"`
}

const howToExport = "In Wekan, open the board's settings, and choose “Export board”, then “JSON”."

func decode(text io.Reader) (*export, draft.Warnings, error) {
	d, e := jsonfile.NewDecoder(text, jsonfile.Format{Tool: "Wekan", Advice: howToExport, EntryMegabytes: 4}), &export{}
	seen, err := d.Decode(jsonfile.Fields{
		"title":       d.Into(&e.Title),
		"description": d.Into(&e.Description),
		"archived":    d.Into(&e.Archived),
		"lists":       jsonfile.Collect(d, &e.Lists, draft.MaxCards, nil),
		"swimlanes":   jsonfile.Collect(d, &e.Swimlanes, draft.MaxCards, nil),
		"labels":      jsonfile.Collect(d, &e.Labels, draft.MaxItems, nil),
		"users":       jsonfile.Collect(d, &e.Users, draft.MaxItems, nil),
		"cards": jsonfile.Collect(d, &e.Cards, draft.MaxCards, func(c card) int {
			return len(c.LabelIDs) + len(c.Members) + len(c.Assignees) + len(c.Values)
		}),
		"customFields":   jsonfile.Collect(d, &e.Fields, draft.MaxItems, func(f field) int { return len(f.Settings.Options) }),
		"comments":       jsonfile.Collect(d, &e.Comments, draft.MaxItems, nil),
		"activities":     jsonfile.Collect(d, &e.Activities, draft.MaxItems, nil),
		"checklists":     jsonfile.Collect(d, &e.Checklists, draft.MaxItems, func(c checklist) int { return len(c.Items) }),
		"checklistItems": jsonfile.Collect(d, &e.Items, draft.MaxItems, nil),
		"attachments":    jsonfile.Collect(d, &e.Attachments, draft.MaxAttachments, nil),
		"rules":          jsonfile.Collect(d, &e.Rules, draft.MaxItems, nil),
		"subtaskItems":   jsonfile.Each(d, func(jsonfile.Ignored) error { return nil }), // copies of cards, too many to pass over whole
	})
	if err == nil && (!seen["lists"] || !seen["cards"]) {
		err = draft.Unreadable("This JSON is not a Wekan board, which has “lists” and “cards”. %s", howToExport)
	}
	return e, d.Warnings, err
}
