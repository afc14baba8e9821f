package trello

import (
	"encoding/json"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

// export is the part of Trello's file that we use. The rest is passed over as it streams by.
type export struct {
	warnings draft.Warnings

	Name, Desc   string
	Closed       bool
	Lists        []list
	Cards        []card
	Labels       []label
	Checklists   []checklist
	CustomFields []customField
	PluginData   []ignored
	Members      []member
	Prefs        struct {
		Background string `json:"background"`
	}

	events   map[string][]event   // by card id, newest first
	archived map[string]time.Time // when each list was last archived
	log      actionLog
	roster   kanban.Roster
}

type list struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Closed    bool            `json:"closed"`
	Pos       position        `json:"pos"`
	SoftLimit json.RawMessage `json:"softLimit"` // a number, perhaps in quotes
}

type card struct {
	ID           string       `json:"id"`
	Number       int64        `json:"idShort"`
	ListID       string       `json:"idList"`
	Name         string       `json:"name"`
	Desc         string       `json:"desc"`
	Pos          position     `json:"pos"`
	Closed       bool         `json:"closed"`
	ClosedAt     time.Time    `json:"dateClosed"`
	LastActivity time.Time    `json:"dateLastActivity"`
	Start        time.Time    `json:"start"`
	Due          time.Time    `json:"due"`
	DueComplete  bool         `json:"dueComplete"`
	CompletedAt  time.Time    `json:"dateCompleted"`
	Address      string       `json:"address"`
	LabelIDs     []string     `json:"idLabels"`
	Labels       []label      `json:"labels"`
	Attachments  []attachment `json:"attachments"`
	Fields       []fieldValue `json:"customFieldItems"`
	MemberIDs    []string     `json:"idMembers"`
	CoverID      string       `json:"idAttachmentCover"`
	Cover        cover        `json:"cover"`
	Stickers     []ignored    `json:"stickers"`
	PluginData   []ignored    `json:"pluginData"`
	Badges       struct {
		Comments   int `json:"comments"`
		CheckItems int `json:"checkItems"`
		Votes      int `json:"votes"`
	} `json:"badges"`
}

type cover struct {
	Color        string `json:"color"`
	AttachmentID string `json:"idAttachment"`
	BackgroundID string `json:"idUploadedBackground"`
}

type member struct {
	ID       string `json:"id"`
	FullName string `json:"fullName"`
	Username string `json:"username"`
}

type label struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Color string `json:"color"`
}

type attachment struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	IsUpload bool   `json:"isUpload"`
}

type checklist struct {
	CardID string      `json:"idCard"`
	Name   string      `json:"name"`
	Pos    position    `json:"pos"`
	Items  []checkItem `json:"checkItems"`
}

type checkItem struct {
	Name     string     `json:"name"`
	State    string     `json:"state"`
	Pos      position   `json:"pos"`
	Due      *time.Time `json:"due"`
	MemberID string     `json:"idMember"`
}

type customField struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Options []struct {
		ID    string     `json:"id"`
		Value typedValue `json:"value"`
	} `json:"options"`
}

type fieldValue struct {
	FieldID  string     `json:"idCustomField"`
	OptionID string     `json:"idValue"`
	Value    typedValue `json:"value"`
}

// A typedValue has one of its fields set.
type typedValue struct {
	Text    string `json:"text"`
	Number  string `json:"number"`
	Date    string `json:"date"`
	Checked string `json:"checked"`
}

// A position is a number, which some exports put in quotes.
type position float64

func (p *position) UnmarshalJSON(data []byte) error {
	var number json.Number
	if err := json.Unmarshal(data, &number); err != nil {
		return err
	}
	value, _ := number.Float64() // null is 0, and one too large is infinite: both still sort
	*p = position(value)
	return nil
}

type ignored = jsonfile.Ignored
