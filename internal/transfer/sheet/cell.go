package sheet

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"example.com/laneway/internal/transfer/draft"
)

// formula matches a cell that a spreadsheet would run as a formula, with or without the apostrophes that escape it.
var formula = regexp.MustCompile(`^'*([\t\r\n]|\s*[=+\-@＝＋－＠])`)

// Escape keeps a spreadsheet from running a cell as a formula. Reading the file undoes it.
func Escape(cell string) string {
	if formula.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

func unescape(cell string) string {
	if rest, marked := strings.CutPrefix(cell, "'"); marked && formula.MatchString(rest) {
		return rest
	}
	return cell
}

var listItem = regexp.MustCompile(`\s*"((?:[^"]|"")*)"\s*(?:[,;]|$)|[^,;\n]+`)

// JoinList puts several names in one cell, with quotes around those that need them.
func JoinList(names []string) string {
	items := slices.Clone(names)
	for i, name := range items {
		if strings.ContainsAny(name, ",;\"\n") || name != strings.TrimSpace(name) {
			items[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
	}
	return strings.Join(items, ", ")
}

func splitList(cell string) (names []string) {
	for _, item := range listItem.FindAllStringSubmatch(cell, draft.MaxLabels+1) {
		if item[1] != "" {
			names = append(names, strings.ReplaceAll(item[1], `""`, `"`))
		} else if name := strings.TrimSpace(item[0]); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// matchKey is the same for spellings of a status or a label that a person would take for one.
func matchKey(name string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(name)), ".")
}

// isPlaceholder reports whether a cell is what people and programs write for "no date" or "no number".
func isPlaceholder(cell string) bool {
	return len(cell) < 5 && slices.Contains([]string{"", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "nan", "nat"}, strings.ToLower(cell))
}

// An estimate has at most two decimals, so in 1,234 or 1.234 the mark could be a decimal or a thousands separator.
var (
	plainNumber   = regexp.MustCompile(`^\+?(\d*)(?:[.,](\d{1,2}|\d\d0{2,}))?$`)
	groupedNumber = regexp.MustCompile(`^(\d{1,3}(?:[ '’\x{a0}\x{202f}]\d{3})+)(?:[.,](\d{1,2}))?$|^(\d{1,3}(?:,\d{3})+)\.(\d{1,2})$|^(\d{1,3}(?:\.\d{3})+),(\d{1,2})$`)
	scientific    = regexp.MustCompile(`^\d(\.\d+)?[eE][+-]?\d\d?$`)
	notDigit      = regexp.MustCompile(`\D`)
)

func parseEstimate(cell string) (float64, bool) {
	cell = width.Narrow.String(cell)
	if scientific.MatchString(cell) {
		value, _ := strconv.ParseFloat(cell, 64) // two digits of exponent cannot overflow
		cell = strconv.FormatFloat(value, 'f', -1, 64)
	}
	var whole, fraction string
	if parts := plainNumber.FindStringSubmatch(cell); parts != nil {
		whole, fraction = parts[1], parts[2]
	} else if parts := groupedNumber.FindStringSubmatch(cell); parts != nil {
		whole, fraction = notDigit.ReplaceAllString(parts[1]+parts[3]+parts[5], ""), parts[2]+parts[4]+parts[6]
	}
	value, err := strconv.ParseFloat(whole+"."+fraction, 64)
	return math.Round(value*100) / 100, err == nil && value <= draft.MaxEstimate
}
