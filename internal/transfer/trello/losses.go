package trello

import (
	"fmt"
	"slices"

	"example.com/laneway/internal/transfer/kanban"
)

func (c *converter) warnOfBoard() {
	warnings := &c.Warnings
	if c.log.cut() {
		warnings.Add(fmt.Sprintf("Trello exports only a board's last 1,000 actions, so moves and comments from before %s are not in the file.",
			c.Day(c.log.oldest)))
	}
	if c.Prefs.Background != "" {
		warnings.Add("The board's background was left out.")
	}
	if c.log.unused > 0 {
		warnings.Add(fmt.Sprintf("Trello's log of other edits, such as renames, was left out (%d).", c.log.unused))
	}
	if c.Closed {
		warnings.Add("The board was closed in Trello, and is open here.")
	}
	if len(c.PluginData) > 0 {
		warnings.Add("The board's Power-Up settings were left out.")
	}
}

func (c *converter) warnOfCard(source *card, comments int) {
	c.missingComments += max(0, source.Badges.Comments-comments)
	checkItems, assignedItems := 0, false
	for _, list := range c.checklists[source.ID] {
		checkItems += len(list.Items)
		assignedItems = assignedItems || slices.ContainsFunc(list.Items, func(item checkItem) bool { return item.MemberID != "" })
	}
	for _, loss := range []struct {
		applies  bool
		sentence string
	}{
		{assignedItems, "The assignees of checklist items were left out."},
		{source.CoverID != "" || source.Cover != cover{}, "Covers were left out."},
		{source.Badges.Comments > comments, "Some comments that Trello counts are not in the file."},
		{source.Badges.CheckItems > checkItems, "Some checklist items that Trello counts are not in the file."},
		{
			slices.ContainsFunc(source.Attachments, func(a attachment) bool { return a.IsUpload }),
			"Uploaded files are not in the export, so the description links to them. Fetch them after the import, before you leave Trello.",
		},
		{source.Badges.Votes > 0, "Votes were left out."},
		{len(source.Stickers) > 0, "Stickers were left out."},
		{len(source.PluginData) > 0, "Power-Up data was left out."},
	} {
		if loss.applies {
			c.Warn(source.Name, loss.sentence)
		}
	}
}

// warnOfLeftovers warns of what belongs to no card in the file.
func (c *converter) warnOfLeftovers() {
	if c.missingComments > 0 {
		c.Warnings.Add(fmt.Sprintf("In all, the file lacks %d of the comments that Trello counts.", c.missingComments))
	}
	lost := 0
	for _, events := range c.events {
		for _, e := range events {
			if e.Kind == kanban.Moved || e.Kind == commented {
				lost++
			}
		}
	}
	if lost > 0 {
		c.Warnings.Add(fmt.Sprintf("Moves and comments of cards that are no longer on the board were left out (%d).", lost))
	}
	for _, list := range c.Checklists {
		if _, unclaimed := c.checklists[list.CardID]; unclaimed {
			c.Warnings.AddFor("checklist", list.Name, "Checklists of cards that are not in the file were left out.")
		}
	}
}
