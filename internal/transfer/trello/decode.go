package trello

import (
	"io"
	"time"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

const howToExport = "In Trello, open the board's menu and choose “Print, export, and share”, then “Export as JSON”."

func decode(source io.Reader) (*export, error) {
	d := jsonfile.NewDecoder(source, jsonfile.Format{Tool: "Trello", Advice: howToExport, EntryMegabytes: 4})
	e := &export{events: map[string][]event{}, archived: map[string]time.Time{}, roster: kanban.Roster{}}
	seen, err := d.Decode(jsonfile.Fields{
		"name":       d.Into(&e.Name),
		"desc":       d.Into(&e.Desc),
		"closed":     d.Into(&e.Closed),
		"prefs":      d.Into(&e.Prefs),
		"pluginData": d.Into(&e.PluginData),
		"idList":     d.Into(&ignored{}),
		"actions":    jsonfile.Each(d, e.addAction),
		"lists":      jsonfile.Collect(d, &e.Lists, draft.MaxColumns, nil),
		"labels":     jsonfile.Collect(d, &e.Labels, draft.MaxItems, nil),
		"members":    jsonfile.Collect(d, &e.Members, draft.MaxItems, nil),
		"cards": jsonfile.Collect(d, &e.Cards, draft.MaxCards, func(c card) int {
			return len(c.LabelIDs) + len(c.Labels) + len(c.Attachments) + len(c.Fields) + len(c.MemberIDs)
		}),
		"checklists":   jsonfile.Collect(d, &e.Checklists, draft.MaxItems, func(c checklist) int { return len(c.Items) }),
		"customFields": jsonfile.Collect(d, &e.CustomFields, draft.MaxItems, func(f customField) int { return len(f.Options) }),
	})
	switch {
	case err != nil:
		return nil, err
	case !seen["lists"] && seen["idList"]:
		return nil, draft.Unreadable("This is the export of a single card, not of a board. %s", howToExport)
	case !seen["lists"] || !seen["cards"]:
		return nil, draft.Unreadable("This JSON is not a Trello board, which has “lists” and “cards”, nor from Wekan, Nextcloud Deck, Vikunja or Laneway. " +
			"From any other tool, export CSV or .xlsx.")
	}
	e.warnings = d.Warnings
	return e, nil
}
