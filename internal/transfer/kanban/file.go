package kanban

import (
	"cmp"
	"regexp"
	"strconv"

	"example.com/laneway/internal/transfer/draft"
)

// Files has the bytes that came beside an export, by the id that it gives them.
type Files map[string]*draft.Content

// A File is an upload. Its content is nil if the export lacks that.
type File struct {
	draft.Attachment

	ID  string // as the addresses in texts have it
	URL string // where the tool keeps it, if known
}

// Wekan, Vikunja and Planka all put an upload's id after "attachments/", in the address of an image in a text.
var uploadLink = regexp.MustCompile(`\]\((?:https?:/)?/[^\s()]*?attachments/(?:attachments/)?(\w+)[^\s()]*`)

// attach gives the next card its files, points its texts at them, and returns the addresses of those that stay behind.
func (b *Builder) attach(card *draft.Card, files []File) (left []Address) {
	places, covered, count := map[string]int{}, false, 0
	for _, file := range files {
		if count++; file.Content == nil || count > draft.MaxAttachmentsEach || len(b.Attachments) == draft.MaxAttachments {
			b.Warnings.AddFor("file", file.Name, "Files that the export lacks, and any past 500 on one card, were left out.")
			if file.URL != "" {
				left = append(left, Address{file.Name, file.URL})
			}
			continue
		}
		attachment := file.Attachment
		attachment.Card, attachment.Size, attachment.Cover = new(len(b.Cards)), file.Content.Size, file.Cover && !covered
		attachment.CreatedAt = Earliest(cmp.Or(file.CreatedAt, card.CreatedAt), b.choices.Now)
		b.Attachments, covered = append(b.Attachments, attachment), covered || file.Cover
		places[file.ID] = len(b.Attachments)
	}
	if len(places) == 0 {
		return left
	}
	relink := func(link string) string {
		if place := places[uploadLink.FindStringSubmatch(link)[1]]; place > 0 {
			return "](attachment:" + strconv.Itoa(place)
		}
		return link
	}
	card.Description = uploadLink.ReplaceAllStringFunc(card.Description, relink)
	for i := range card.Comments {
		card.Comments[i].Body = uploadLink.ReplaceAllStringFunc(card.Comments[i].Body, relink)
	}
	return left
}
