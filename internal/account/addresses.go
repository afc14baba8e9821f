package account

import (
	"fmt"
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"example.com/laneway/internal/api"
)

const (
	maxAddresses     = 100
	maxAddressLength = 254
)

var (
	// The name before an address in angle brackets, which may hold commas.
	displayName = regexp.MustCompile(`(?m)(^|[,;]) *(?:"[^"\n]*"|[^@<>"\n;]*) *<`)
	// Words end at whatever a spreadsheet's row, a list or a sentence leaves around an address.
	wordsOfEntry = regexp.MustCompile(`[^\s\p{Z}\p{Cf}<>()\[\]"“”]+`)
)

// parseAddresses finds the addresses in pasted text, in order and each once. Words beside an address are taken for a name.
// An entry with no address is refused, since it is most likely a mistyped one.
func parseAddresses(pasted string) ([]string, error) {
	var addresses []string
	entries := strings.FieldsFunc(displayName.ReplaceAllString(pasted, "$1<"), func(r rune) bool { return strings.ContainsRune(",;\r\n，、；", r) })
	for _, entry := range entries {
		words := wordsOfEntry.FindAllString(entry, -1)
		if len(words) > 0 && !strings.Contains(entry, "@") {
			return nil, notAnAddress(strings.TrimSpace(entry))
		}
		for _, word := range words {
			if !strings.Contains(word, "@") {
				continue
			}
			address := strings.Trim(strings.TrimPrefix(word, "mailto:"), "'.")
			if !isAddress(address) {
				return nil, notAnAddress(word)
			}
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

func isAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text && len(text) <= maxAddressLength
}

func notAnAddress(text string) error {
	return api.Invalid(fmt.Sprintf("“%.80s” is not an email address. Nobody was invited.", text))
}
