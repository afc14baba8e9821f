package native

import (
	"cmp"
	"slices"

	"example.com/laneway/internal/jsoncheck"
	"example.com/laneway/internal/transfer/draft"
)

const maxVersion = 1 << 40

func (c *converter) save(source Save) draft.Save {
	c.need(source.Version >= 0 && source.Version < maxVersion, "a “version” counted from 1")
	return draft.Save{Version: max(source.Version, 1), By: c.person(source.SavedBy), At: c.past(source.SavedAt)}
}

func (c *converter) content(source Content, isCanvas bool) draft.Revision {
	c.need(source.SavedAt != nil, "a “saved_at”")
	content := draft.Revision{Save: c.save(source.Save), Title: c.text(source.Title), Body: c.text(source.Body)}
	if !isCanvas {
		c.need(source.Scene == nil, "a “body”, and no “scene”")
		return content
	}
	scene, err := draft.Renumber(source.Scene, func(number int64) int64 { return number })
	c.need(err == nil && source.Body == "", "no “body”, and a “scene” of at most 5,000 “nodes” and “edges” that nest at most 16 deep")
	if err := cmp.Or(jsoncheck.Text(source.Scene), jsoncheck.Numbers(source.Scene)); err != nil {
		c.need(false, "a “scene” that can be kept as it is: "+err.Error())
	}
	content.Body = string(scene)
	return content
}

func (c *converter) document(source Document, isCanvas bool) draft.Document {
	document := draft.Document{Revision: c.content(source.Content, isCanvas), ArchivedAt: c.past(source.ArchivedAt)}
	c.need(!isCanvas || len(source.Cards) == 0, "no “cards”, which only notes have")
	for _, number := range source.Cards {
		document.Cards = append(document.Cards, c.card(number))
	}
	slices.Sort(document.Cards)
	document.Cards = slices.Compact(document.Cards)
	return document
}

func (c *converter) addRevision(source Revision) {
	var revisions *[]draft.Revision
	var current int64
	index, isCard := c.byNumber[source.Card]
	switch {
	case isCard && source.Note == 0 && source.Canvas == 0:
		revisions, current = &c.draft.Cards[index].Revisions, c.draft.Cards[index].Saved.Version
	case source.Note >= 1 && source.Note <= len(c.notes) && source.Canvas == 0:
		revisions, current = &c.draft.Notes[source.Note-1].Revisions, c.draft.Notes[source.Note-1].Version
	case source.Canvas >= 1 && source.Canvas <= len(c.canvases):
		revisions, current = &c.draft.Canvases[source.Canvas-1].Revisions, c.draft.Canvases[source.Canvas-1].Version
	default:
		c.need(false, "one “card”, “note” or “canvas” that is in the file")
		return
	}
	revision := c.content(source.Content, source.Canvas != 0)
	revision.SetAside = source.SetAside
	c.need(revision.Version < current && (len(*revisions) == 0 || (*revisions)[len(*revisions)-1].Version < revision.Version),
		"a “version” above the one before it, and below the current one")
	*revisions = append(*revisions, revision)
}
