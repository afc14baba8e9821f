package account

import (
	"fmt"
	"net/mail"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/api"
)

const (
	maxAddresses     = 100
	maxAddressLength = 254
	separators       = ",;，、；"
)

var (
	// The first row of a table, which names its columns.
	tableHeading = regexp.MustCompile(`(?i)^[^@.\r\n]*\be-?mail[^@.\r\n]*[\r\n]`)
	quotedName   = regexp.MustCompile(`"[^"\r\n]*" *<`)
	// The name before an address in angle brackets, which may hold commas.
	displayName = regexp.MustCompile(`(^|[,;])[^@<>";]*<`)
	// Words end at whatever a spreadsheet's row, a list or a sentence leaves around an address.
	wordsOfText = regexp.MustCompile(`[^\s\p{Z}\p{Cf}<>()\[\]"“”` + separators + `]+`)
	mailto      = regexp.MustCompile(`(?i)^mailto:`)
)

// parseAddresses finds the addresses in pasted text, in order and each once. Words beside an address are taken for a name.
// What is most likely a mistyped address is refused, so that nobody is left out unnoticed.
func parseAddresses(pasted string) ([]string, error) {
	pasted = strings.TrimSpace(pasted)
	heading := tableHeading.FindString(pasted)
	lines := splitAt(quotedName.ReplaceAllString(pasted[len(heading):], "<"), "\r\n")
	// Between the commas of a list stand addresses. Each row of a table has other cells too.
	isTable := (heading != "" || len(lines) > 1) && !slices.ContainsFunc(lines, func(line string) bool { return otherCell(line) == "" })

	var addresses []string
	for _, line := range lines {
		found, err := addressesOfLine(line)
		if err != nil {
			return nil, err
		}
		if isRow := isTable && len(found) == 1 && ending(found[0]) != ""; !isRow && otherCell(line) != "" {
			return nil, notAnAddress(otherCell(line))
		}
		for _, address := range found {
			if !slices.ContainsFunc(addresses, func(earlier string) bool { return strings.EqualFold(earlier, address) }) {
				addresses = append(addresses, address)
			}
			if len(addresses) > maxAddresses {
				return nil, api.Invalid(fmt.Sprintf("Invite at most %d addresses at a time.", maxAddresses))
			}
		}
	}
	if addresses == nil {
		return nil, api.Invalid("Give at least one email address.")
	}
	return addresses, nil
}

// addressesOfLine takes a word that ends as the line's addresses do, such as in .com, for one that lacks its @.
func addressesOfLine(line string) (addresses []string, err error) {
	var others []string
	endings := map[string]bool{}
	for _, word := range wordsOfText.FindAllString(line, -1) {
		switch address := strings.Trim(mailto.ReplaceAllString(word, ""), "'."); {
		case !strings.Contains(word, "@"):
			others = append(others, word)
		case isAddress(address):
			addresses, endings[ending(address)] = append(addresses, address), true
		default:
			return nil, notAnAddress(word)
		}
	}
	for _, word := range others {
		if end := ending(word); end != "" && endings[end] {
			return nil, notAnAddress(word)
		}
	}
	return addresses, nil
}

// ending is the last part of a domain, such as ".com", or "" if it has only one.
func ending(word string) string {
	return strings.ToLower(path.Ext(word[strings.LastIndex(word, "@")+1:]))
}

// otherCell is the first thing between a line's commas that holds no address, or "".
func otherCell(line string) string {
	for _, cell := range splitAt(displayName.ReplaceAllString(line, "$1<"), separators) {
		if !strings.Contains(cell, "@") {
			return strings.TrimSpace(cell)
		}
	}
	return ""
}

// splitAt leaves out the parts that have no words.
func splitAt(text, marks string) []string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(marks, r) })
	return slices.DeleteFunc(parts, func(part string) bool { return !wordsOfText.MatchString(part) })
}

func isAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text && len(text) <= maxAddressLength
}

func notAnAddress(text string) error {
	return api.Invalid(fmt.Sprintf("“%.80s” is not an email address. Nobody was invited.", text))
}
