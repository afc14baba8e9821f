package vikunja

import (
	"regexp"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

var (
	// The editor keeps a task's box in a label before its text.
	taskItem = regexp.MustCompile(`(?s)<li\b[^<>]*data-checked="(true|false)"[^<>]*>\s*(?:<label\b.*?</label>)?\s*(?:<div>)?\s*(?:<p>)?`)
	// It loads an upload itself, since that needs a token.
	lateSource = regexp.MustCompile(`<img\b[^<>]*\bdata-src="([^"]*)"[^<>]*>`)
	// The boxes pass through the conversion as characters for private use, which it does not escape.
	boxes = strings.NewReplacer("\ue000true\ue001", "[x] ", "\ue000false\ue001", "[ ] ")
)

// markdown converts the editor's HTML. Before 0.22, texts were Markdown.
func markdown(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "<") {
		return text
	}
	text = taskItem.ReplaceAllString(text, "<li><p>\ue000$1\ue001")
	return boxes.Replace(draft.FromHTML(lateSource.ReplaceAllString(text, `<img src="$1">`)))
}
