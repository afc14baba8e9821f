package native

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
)

const howToExport = "Open the board's menu, and export it as JSON."

type file struct {
	board           Board
	columns         []Column
	labels          []Label
	rules           []Rule
	fields          []Field
	cards           []Card
	formerCards     []FormerCard
	comments        []Comment
	notes, canvases []Document
	revisions       []Revision
	attachments     []Attachment
	templates       []Template
	schedules       []Schedule
	views           []View
	warnings        draft.Warnings
}

// Read reads UTF-8 text to its end. With no zone chosen, the board keeps its own.
func Read(text io.Reader, choices draft.Choices) (*draft.Board, error) {
	f, err := decode(text)
	if err != nil {
		return nil, err
	}
	c := &converter{
		file: f, now: choices.Now, byNumber: make(map[int64]int, len(f.cards)), takenByNumber: map[int64]int{}, holdings: map[holder]holding{},
		fieldRules: map[string]fieldRule{},
	}
	if strings.EqualFold(f.board.ExportedBy, choices.Importer.Email) {
		c.exporter = choices.Importer.ID
	}
	c.addBoard(choices.Zone)
	c.draft.Warnings = f.warnings
	each(c, "columns", f.columns, c.addColumn)
	each(c, "labels", f.labels, c.addLabel)
	each(c, "fields", f.fields, c.addField)
	each(c, "templates", f.templates, c.addTemplate)
	each(c, "schedules", f.schedules, c.addSchedule)
	each(c, "cards", f.cards, func(card Card) {
		_, taken := c.byNumber[card.Number]
		c.need(!taken && card.Number > 0 && card.Number <= draft.MaxCardNumber, "a “number” of its own")
		c.byNumber[card.Number] = len(c.byNumber)
	})
	c.draft.Cards = make([]draft.Card, 0, len(f.cards))
	each(c, "cards", f.cards, c.addCard)
	each(c, "former_cards", f.formerCards, c.addFormerCard)
	each(c, "rules", f.rules, c.addRule)
	each(c, "comments", f.comments, c.addComment)
	each(c, "notes", f.notes, func(note Document) { c.draft.Notes = append(c.draft.Notes, c.document(note, false)) })
	each(c, "canvases", f.canvases, func(canvas Document) { c.draft.Canvases = append(c.draft.Canvases, c.document(canvas, true)) })
	each(c, "revisions", f.revisions, c.addRevision)
	each(c, "attachments", f.attachments, c.addAttachment)
	each(c, "views", f.views, c.addView)
	return c.draft, c.fault
}

func decode(text io.Reader) (*file, error) {
	d := jsonfile.NewDecoder(text, jsonfile.Format{Tool: "Laneway", Advice: howToExport, EntryMegabytes: 8, Strict: true})
	var f file
	var format string
	seen, err := d.Decode(jsonfile.Fields{
		"format": d.Into(&format),
		"version": func() error {
			var version json.Number
			err := d.Into(&version)()
			if err == nil && version.String() != fmt.Sprint(Version) {
				return draft.Unreadable("The file is in version %.20s of Laneway's format, and this server reads version %d. Upgrade the server.", version, Version)
			}
			return err
		},
		"board":        d.Into(&f.board),
		"columns":      jsonfile.Collect(d, &f.columns, draft.MaxColumns, nil),
		"labels":       jsonfile.Collect(d, &f.labels, draft.MaxLabels, nil),
		"fields":       jsonfile.Collect(d, &f.fields, draft.MaxFields, func(f Field) int { return len(f.Options) }),
		"cards":        jsonfile.Collect(d, &f.cards, draft.MaxCards, Card.items),
		"former_cards": jsonfile.Collect(d, &f.formerCards, draft.MaxCards, func(c FormerCard) int { return c.items() + len(c.Children) + len(c.Notes) }),
		"rules":        jsonfile.Collect(d, &f.rules, draft.MaxRules, func(r Rule) int { return len(r.Actions) + len(r.People) }),
		"comments":     jsonfile.Collect(d, &f.comments, draft.MaxItems, func(c Comment) int { return len(c.Reactions) }),
		"notes":        jsonfile.Collect(d, &f.notes, draft.MaxDocuments, func(n Document) int { return len(n.Cards) }),
		"canvases":     jsonfile.Collect(d, &f.canvases, draft.MaxDocuments, func(n Document) int { return len(n.Cards) }),
		"revisions":    jsonfile.Collect(d, &f.revisions, draft.MaxItems, nil),
		"attachments":  jsonfile.Collect(d, &f.attachments, draft.MaxAttachments, nil),
		"templates":    jsonfile.Collect(d, &f.templates, draft.MaxTemplates, Template.items),
		"schedules":    jsonfile.Collect(d, &f.schedules, draft.MaxSchedules, nil),
		"views":        jsonfile.Collect(d, &f.views, draft.MaxViews, func(v View) int { return len(v.People) }),
	})
	if err == nil && (format != Format || !seen["version"] || !seen["board"]) {
		err = draft.Unreadable("This JSON is not a Laneway board, which has “format”, “version” and “board”. %s", howToExport)
	}
	f.warnings = d.Warnings
	return &f, err
}

// A converter checks all that it converts, since a file may have been edited, or made by a script.
type converter struct {
	*file

	draft                   *draft.Board
	now                     time.Time
	exporter                int64         // the exporter's user id, if they are also the importer
	byNumber, takenByNumber map[int64]int // indexes into the draft's cards, and its former cards
	holdings                map[holder]holding
	fieldRules              map[string]fieldRule // by name
	optionCount             int

	list  string // being converted
	entry int
	fault error // the first
}

// each stops at the first fault.
func each[T any](c *converter, list string, entries []T, convert func(T)) {
	for c.list, c.entry = list, 0; c.entry < len(entries) && c.fault == nil; c.entry++ {
		convert(entries[c.entry])
	}
}

func (c *converter) need(holds bool, what string) bool {
	switch {
	case holds || c.fault != nil:
	case c.list == "":
		c.fault = draft.Unreadable("In the file, “board” needs %s.", what)
	default:
		c.fault = draft.Unreadable("In the file, entry %d of “%s” needs %s.", c.entry+1, c.list, what)
	}
	return holds
}

func (c *converter) oneOf(field, value string, allowed ...string) string {
	value = cmp.Or(value, allowed[0])
	if !slices.Contains(allowed, value) {
		c.need(false, fmt.Sprintf("a “%s” that is one of %s", field, strings.Join(allowed, ", ")))
	}
	return value
}

// past checks a time that may be absent. A server whose clock is ahead can date it in our future.
func (c *converter) past(at *time.Time) *time.Time {
	if at != nil && c.need(at.Year() >= 1900, "all of its times, in 1900 or later") && at.After(c.now) {
		c.draft.Warnings.Add("Times in the future were set to the time of the import.")
		return new(c.now)
	}
	return at
}

func (c *converter) person(p Person) draft.Person {
	if p.Exporter && c.exporter != 0 {
		return draft.Person{UserID: c.exporter}
	}
	if p.Name != "" {
		c.draft.Warnings.Add("People other than you keep their names, and join the new board only if they are matched to accounts.")
	}
	return draft.Person{Name: draft.Shorten(c.text(p.Name), draft.MaxName)}
}

func (c *converter) text(text string) string {
	c.need(!strings.Contains(text, "\x00"), "text with no NUL character")
	return text
}

var colors = []string{"gray", "red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"}

const maxKeys = 100

var boardKey = regexp.MustCompile(`^[A-Z][A-Z0-9]{1,9}$`)

func (c *converter) addBoard(zone *time.Location) {
	c.draft = &draft.Board{Name: c.board.Name, Description: c.board.Description, Zone: zone, LastNumber: c.board.LastCardNumber}
	c.draft.Rollup = c.oneOf("rollup", c.board.Rollup, "shares", "count", "estimate")
	if c.board.Key != "" {
		c.draft.Keys = append([]string{c.board.Key}, c.board.FormerKeys...)
	}
	c.need(len(c.draft.Keys) <= maxKeys, "fewer “former_keys”")
	for _, key := range c.draft.Keys {
		c.need(boardKey.MatchString(key), "keys of 2 to 10 capitals and digits, starting with a capital")
	}
	if c.board.Color != "" {
		c.draft.Color = c.oneOf("color", c.board.Color, colors...)
	}
	if zone == nil {
		var err error
		c.draft.Zone, err = time.LoadLocation(c.board.TimeZone)
		c.need(err == nil, "a “time_zone” that is known here. Choose one for the import")
	}
}

func (c *converter) addColumn(column Column) {
	c.need(column.Progress == nil || *column.Progress >= 0 && *column.Progress <= 100, "a “progress” from 0 to 100")
	c.need(column.WIPLimit == nil || *column.WIPLimit > 0, "a “wip_limit” above 0")
	c.draft.Columns = append(c.draft.Columns, draft.Column{
		Name: column.Name, Kind: c.oneOf("kind", column.Kind, draft.Kinds...), Progress: column.Progress,
		WIPLimit: column.WIPLimit, WIPMode: c.oneOf("wip_mode", column.WIPMode, "soft", "hard"), Waiting: column.Waiting,
		ArchivedAt: c.past(cmp.Or(column.ArchivedAt, column.DeletedAt)), DeletedAt: c.past(column.DeletedAt),
	})
}

func (c *converter) addLabel(label Label) {
	color := c.oneOf("color", label.Color, colors...)
	c.draft.Labels = append(c.draft.Labels, draft.Label{Name: label.Name, Color: color})
}
