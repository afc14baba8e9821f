package draft

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	MaxAttachments     = 100_000
	MaxAttachmentsEach = 500 // on one card or note
)

// An Attachment is a file of a card, a note or a taken card. Texts link to it by its place in the board's list, counted from 1.
type Attachment struct {
	Card, Note, FormerCard *int // one is set, as an index into that list of the board's

	Name      string
	Size      int64
	InComment bool
	Cover     bool
	By        Person
	CreatedAt time.Time
	Content   *Content // nil if the bytes did not come with the board
}

// Content is a file's bytes, which stay where they are until the board is written.
type Content struct {
	Size int64
	Open func() (io.ReadCloser, error)
}

var attachmentLink = regexp.MustCompile(`(\]\(\s*<?|\]:\s*<?|<)attachment:(\d{1,18})\b`)

// Relink changes the number in each of a Markdown text's links to an attachment. Zero is no attachment's.
func Relink(text string, renumber func(int64) int64) string {
	if !strings.Contains(text, "attachment:") {
		return text
	}
	return attachmentLink.ReplaceAllStringFunc(text, func(link string) string {
		digits := strings.LastIndexByte(link, ':') + 1
		number, _ := strconv.ParseInt(link[digits:], 10, 64) // the pattern allows nothing else
		return link[:digits] + strconv.FormatInt(renumber(number), 10)
	})
}
