package draft

import (
	"strings"
	"unicode"
	"unicode/utf8"

	htmltomarkdown "github.com/JohannesKaufmann/html-to-markdown/v2"

	"example.com/laneway/internal/markdown"
)

// fitMarkdown returns text that markdown.Check accepts, since other text could never be edited.
func (b *Board) fitMarkdown(noun, name, text string) string {
	text = b.dropNULs(noun, name, text)
	if isSimple(text) {
		return text
	}
	if len(text) > markdown.MaxBytes {
		text = cutToBytes(text, markdown.MaxBytes)
		b.Warnings.AddFor(noun, name, "Descriptions were cut to 1 MB.")
	}
	if markdown.Check(text) == nil {
		return text
	}
	b.Warnings.AddFor(noun, name, "Text that is too complex to show as Markdown was put in a code block.")
	if block := CodeBlock("", text); len(block) <= markdown.MaxBytes {
		return block
	}
	b.Warnings.AddFor(noun, name, "Descriptions were cut to 1 MB.")
	return CodeBlock("", cutToBytes(text, markdown.MaxBytes/3-10)) // each fence can be as long as the text
}

// isSimple is true of a text with too few marks and lines to break any limit. Most are, and need no parsing.
func isSimple(text string) bool {
	marks := 0
	for _, c := range []byte(text) {
		if c < utf8.RuneSelf && c != ' ' && !unicode.IsLetter(rune(c)) && !unicode.IsDigit(rune(c)) {
			marks++
		}
	}
	return marks <= markdown.MaxDepth && len(text) <= markdown.MaxBytes
}

func cutToBytes(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

func FromHTML(text string) string {
	converted, err := htmltomarkdown.ConvertString(text)
	if err != nil { // it nests too deep
		return CodeBlock("html", text)
	}
	return converted
}

// CodeBlock fences text with more backticks than it has in a row.
func CodeBlock(language, text string) string {
	longest, run := 2, 0
	for _, c := range []byte(text) {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + text + "\n" + fence
}
