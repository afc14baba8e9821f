package draft

import (
	"strings"
	"unicode/utf8"
)

// Shorten cuts text to at most limit characters, the last of them an ellipsis.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// Paragraphs joins the parts that are not empty.
func Paragraphs(parts ...string) string {
	var text strings.Builder
	for _, part := range parts {
		if part != "" && text.Len() > 0 {
			text.WriteString("\n\n")
		}
		text.WriteString(part)
	}
	return text.String()
}

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `<`, `\<`, `>`, `\>`, `~`, `\~`, `&`, `\&`, `#`, `\#`,
)

// Literal is Markdown that shows plain text as it is, within a line.
func Literal(text string) string { return markdownEscapes.Replace(oneLine(text)) }

func oneLine(text string) string { return strings.Join(strings.Fields(withoutNULs(text)), " ") }

func withoutNULs(text string) string { return strings.ReplaceAll(text, "\x00", "") }

// LiteralLines is like Literal, and keeps the lines apart.
func LiteralLines(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, Literal(line))
	}
	return strings.ReplaceAll(strings.Join(lines, "  \n"), "  \n  \n", "\n\n")
}

// TaskMark starts an item of a task list.
func TaskMark(done bool) string {
	if done {
		return "- [x] "
	}
	return "- [ ] "
}
