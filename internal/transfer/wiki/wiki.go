// Package wiki turns Jira's wiki markup into Markdown. What it does not know stays as it was written.
package wiki

import (
	"cmp"
	"regexp"
	"strings"

	"example.com/laneway/internal/transfer/draft"
)

var (
	blockTag = regexp.MustCompile(`\{(code|noformat|quote|panel)(?::([^}\n]{0,200}))?\}`)
	language = regexp.MustCompile(`^(?:language=)?([\w+#-]+)(?:\||$)`)
	heading  = regexp.MustCompile(`^h([1-6])\.\s+`)
	listItem = regexp.MustCompile(`^([*#]{1,10}|-)\s+`)
)

// Markdown converts text. nameOf gives the name of a mentioned account.
func Markdown(text string, nameOf func(id string) string) string {
	c := converter{nameOf}
	var blocks []string
	for text != "" {
		tag := blockTag.FindStringSubmatchIndex(text)
		if tag == nil {
			blocks = append(blocks, c.lines(text))
			break
		}
		name, options := text[tag[2]:tag[3]], text[max(tag[4], 0):max(tag[5], 0)]
		inside, rest, _ := strings.Cut(text[tag[1]:], "{"+name+"}")
		blocks = append(blocks, c.lines(text[:tag[0]]), c.block(name, options, strings.Trim(inside, "\n")))
		text = rest
	}
	return draft.Paragraphs(blocks...)
}

type converter struct{ nameOf func(string) string }

func (c converter) block(name, options, inside string) string {
	if name == "quote" || name == "panel" {
		if title, titled := strings.CutPrefix(options, "title="); titled {
			title, _, _ = strings.Cut(title, "|")
			inside = "*" + title + "*\n\n" + inside
		}
		return "> " + strings.ReplaceAll(c.lines(inside), "\n", "\n> ")
	}
	if named := language.FindStringSubmatch(options); named != nil && name == "code" {
		return draft.CodeBlock(named[1], inside)
	}
	return draft.CodeBlock("", inside)
}

func (c converter) lines(text string) string {
	var out strings.Builder
	previous := ""
	for line := range strings.Lines(strings.TrimSpace(text)) {
		kind, converted := c.line(strings.TrimSpace(line), previous)
		switch {
		case previous == "" || kind == "":
		case kind != previous:
			out.WriteString("\n")
		case kind == "text":
			out.WriteString("  ") // in Jira, every newline is a hard line break
		}
		if out.Len() > 0 {
			out.WriteString("\n")
		}
		out.WriteString(converted)
		previous = kind
	}
	return out.String()
}

// line also says what kind of line it is, since Markdown needs a blank one between kinds.
func (c converter) line(line, previous string) (kind, converted string) {
	if line == "" {
		return "", ""
	}
	if line == "----" {
		return "rule", "---"
	}
	if mark := heading.FindStringSubmatch(line); mark != nil {
		return "heading", strings.Repeat("#", int(mark[1][0]-'0')) + " " + c.inline(line[len(mark[0]):])
	}
	if mark := listItem.FindStringSubmatch(line); mark != nil {
		bullets := mark[1]
		indent := strings.NewReplacer("*", "  ", "#", "   ").Replace(bullets[:len(bullets)-1])
		return "list", indent + cmp.Or(map[byte]string{'#': "1. "}[bullets[len(bullets)-1]], "- ") + c.inline(line[len(mark[0]):])
	}
	if quoted, isQuote := strings.CutPrefix(line, "bq. "); isQuote {
		return "quote", "> " + c.inline(quoted)
	}
	if len(line) > 2 && line[0] == '|' && line[len(line)-1] == '|' {
		row := strings.ReplaceAll(c.inline(line), "||", "|")
		if previous != "table" {
			row += "\n" + strings.Repeat("|---", max(1, strings.Count(row, "|")-1)) + "|"
		}
		return "table", row
	}
	return "text", c.inline(line)
}
