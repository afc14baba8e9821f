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
	value, ok := parseDecimal(cell)
	return math.Round(value*100) / 100, ok && value <= draft.MaxEstimate
}

func parseDecimal(cell string) (float64, bool) {
	var whole, fraction string
	if parts := plainNumber.FindStringSubmatch(cell); parts != nil {
		whole, fraction = parts[1], parts[2]
	} else if parts := groupedNumber.FindStringSubmatch(cell); parts != nil {
		whole, fraction = notDigit.ReplaceAllString(parts[1]+parts[3]+parts[5], ""), parts[2]+parts[4]+parts[6]
	}
	value, err := strconv.ParseFloat(whole+"."+fraction, 64)
	return value, err == nil
}

var (
	longFraction = regexp.MustCompile(`^(0[.,]\d+|\d{4,}[.,]\d+|\d+[.,]\d{4,})$`) // which no thousands separator could be
	code         = regexp.MustCompile(`^\+|^0\d|^\d{16}`)                         // a telephone number or an id, whose digits all matter
)

// parseNumber reads a custom field's value, which can be negative, and have more decimals.
func parseNumber(cell string) (float64, bool) {
	digits, negative := strings.CutPrefix(width.Narrow.String(cell), "-")
	if digits == "" || len(digits) > 30 || digits[0] > '9' || code.MatchString(digits) {
		return 0, false
	}
	value, ok := parseDecimal(digits)
	if longFraction.MatchString(digits) {
		value, _ = strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
		ok = true
	}
	if negative {
		value = -value
	}
	return value, ok && math.Abs(value) <= draft.MaxFieldNumber
}

var flags = map[string]bool{
	"yes": true, "y": true, "true": true, "1": true, "x": true, "✓": true, "ja": true, "oui": true, "sí": true, "sim": true, "wahr": true, "vrai": true,
	"no": false, "n": false, "false": false, "0": false, "nein": false, "non": false, "não": false, "falsch": false, "faux": false,
}

func parseFlag(cell string) (yes, ok bool) {
	if len(cell) <= len("falsch") {
		yes, ok = flags[strings.ToLower(cell)]
	}
	return yes, ok
}
