package native

import (
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

// A holder is the card or the note that has some attachments.
type holder struct {
	card int64
	note int
}

type holding struct {
	files    int
	hasCover bool
}

func (c *converter) addAttachment(source Attachment) {
	attachment := draft.Attachment{
		Name: source.Name, Size: source.Size, InComment: source.InComment, Cover: source.Cover,
		By: c.person(source.By), CreatedAt: *c.past(&source.CreatedAt),
	}
	card, isCard := c.byNumber[source.Card]
	taken, isTaken := c.takenByNumber[source.Card]
	switch {
	case isCard && source.Note == 0:
		attachment.Card = &card
	case isTaken && source.Note == 0:
		attachment.FormerCard = &taken
	case source.Card == 0 && source.Note >= 1 && source.Note <= len(c.notes):
		attachment.Note = new(source.Note - 1)
		c.need(!source.Cover && !source.InComment, "no “cover” and no “in_comment”, which only a card's files have")
	default:
		c.need(false, "one “card” or “note” that is in the file")
	}
	c.need(strings.TrimSpace(source.Name) != "" && source.Size > 0, "a “name”, and a “size” above 0")

	key := holder{source.Card, source.Note}
	held := c.holdings[key]
	c.need(held.files < draft.MaxAttachmentsEach, "another card or note, since one can have at most 500 files")
	c.need(!held.hasCover || !source.Cover, "no “cover”, since its card has one")
	c.holdings[key] = holding{held.files + 1, held.hasCover || source.Cover}
	c.draft.Attachments = append(c.draft.Attachments, attachment)
}
