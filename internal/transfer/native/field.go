package native

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
)

// A fieldRule says which values a custom field takes. It follows the SQL function check_field_values, so that a preview
// refuses what the import would.
type fieldRule struct {
	kind    string
	options map[string]bool
}

func (c *converter) addField(field Field) {
	field.Type = c.oneOf("type", field.Type, cardfield.CustomTypes...)
	c.optionCount += len(field.Options)
	c.need(c.optionCount <= draft.MaxOptions, "fewer “options”, since a board can have 1,000 in all")
	c.need(len(field.Options) == 0 || field.Type == "select" || field.Type == "multi_select", "no “options”, or a “type” that has them")
	for _, name := range append([]string{field.Name}, field.Options...) {
		c.need(strings.TrimSpace(c.text(name)) != "" && utf8.RuneCountInString(name) <= draft.MaxName, "names of 1 to 200 characters")
	}
	c.need(areDistinct(field.Options), "“options” that differ in more than letter case")
	c.need(areDistinct(append(slices.Collect(maps.Keys(c.fieldRules)), field.Name)), "a “name” of its own")

	rule := fieldRule{kind: field.Type, options: map[string]bool{}}
	for _, name := range field.Options {
		rule.options[name] = true
	}
	c.fieldRules[field.Name] = rule
	c.draft.Fields = append(c.draft.Fields, draft.Field(field))
}

func areDistinct(names []string) bool {
	lower, seen := cases.Lower(language.Und), map[string]bool{}
	for _, name := range names {
		seen[lower.String(name)] = true
	}
	return len(seen) == len(names)
}

func (c *converter) fieldValues(values map[string]any) map[string]any {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		rule, known := c.fieldRules[name]
		if !c.need(known, "“fields” that are in the file") {
			break
		}
		if suits, wanted := rule.check(values[name]); !suits {
			c.need(false, fmt.Sprintf("its “%s” to be %s", name, wanted))
		}
	}
	return values
}

var address = regexp.MustCompile(`^(?i:https?://|mailto:)[^\x00-\x20\x7f]+$`)

func (r fieldRule) check(value any) (suits bool, wanted string) {
	text, _ := value.(string)
	switch r.kind {
	case "text":
		return text != "" && utf8.RuneCountInString(text) <= 1000 && !strings.ContainsAny(text, "\x00\n\r"), "one line of text, of 1 to 1,000 characters"
	case "number":
		number, isNumber := value.(float64)
		return isNumber && math.Abs(number) <= 1e15, "a number from -10¹⁵ to 10¹⁵"
	case "date":
		return cardfield.ParseDate(&text) != nil && text >= "1900", "a date such as 2027-03-12, in 1900 or later"
	case "checkbox":
		_, isBool := value.(bool)
		return isBool, "true or false"
	case "url":
		return utf8.RuneCountInString(text) <= 2000 && address.MatchString(text),
			"an address that starts with https://, http:// or mailto:, with no spaces and at most 2,000 characters"
	case "select":
		return r.options[text], "one of that field's “options”"
	}
	list, _ := value.([]any)
	chosen := map[string]bool{}
	for _, item := range list {
		if name, _ := item.(string); r.options[name] {
			chosen[name] = true
		}
	}
	return len(list) > 0 && len(chosen) == len(list), "a list of that field's “options”, with at least one and none twice"
}
