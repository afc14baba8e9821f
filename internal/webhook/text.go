package webhook

import (
	"strings"
	"unicode"
)

// oneLine cuts a text to at most limit characters, and takes out what would break or reverse its line.
func oneLine(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.In(r, unicode.White_Space, unicode.Cc, unicode.Bidi_Control) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return string(line)
}

const zeroWidthSpace = "\u200b"

// defuse breaks up what chat services pick out even of escaped text: mentions, channels, tags, addresses,
// emoji codes and Teams' {{DATE()}}. The line looks the same afterwards.
func defuse(line string) string {
	var out strings.Builder
	runes := []rune(line)
	for i, r := range runes {
		out.WriteRune(r)
		if i+1 == len(runes) || runes[i+1] == ' ' {
			continue
		}
		inNumber := r == '.' && i > 0 && unicode.IsDigit(runes[i-1]) && unicode.IsDigit(runes[i+1])
		if strings.ContainsRune("@#~<:.&{", r) && !inNumber {
			out.WriteString(zeroWidthSpace)
		}
	}
	return out.String()
}

// escapeMarkdown makes a line plain text. Services differ in how they take a "<".
func escapeMarkdown(line, lessThan string) string {
	var out strings.Builder
	for i, r := range defuse(line) {
		if i == 0 && (unicode.IsDigit(r) || strings.ContainsRune("-+=:", r)) {
			out.WriteString(zeroWidthSpace) // or it could start a list, or underline a heading
		}
		switch {
		case r == '<':
			out.WriteString(lessThan)
		case strings.ContainsRune("\\`*_~|[]#>$", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
