package api

import (
	"strings"
	"unicode"
)

const maxFileName = 255

// FileName makes a sender's name for a file safe to show and to save under. It drops any folders, and the
// characters that are invisible or that reverse text, by which "fdp.exe" could read as "exe.pdf".
func FileName(sent string) string {
	name := strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, sent[strings.LastIndexAny(sent, `/\`)+1:]))

	if runes := []rune(name); len(runes) > maxFileName {
		name = string(runes[len(runes)-maxFileName:]) // the end says what kind of file it is
	}
	if !strings.ContainsFunc(name, func(r rune) bool { return r != '.' && !unicode.IsSpace(r) }) {
		return "file"
	}
	return name
}
