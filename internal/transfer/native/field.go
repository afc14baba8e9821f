package native

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
)

func (c *converter) addField(field Field) {
	c.need(len(field.Options) <= draft.MaxOptions, "at most 1,000 “options”")
	for _, name := range append([]string{field.Name}, field.Options...) {
		c.need(strings.TrimSpace(c.text(name)) != "" && utf8.RuneCountInString(name) <= draft.MaxName, "names of 1 to 200 characters")
	}
	field.Type = c.oneOf("type", field.Type, cardfield.CustomTypes...)
	c.draft.Fields = append(c.draft.Fields, draft.Field(field))
}

// fieldValues checks only the names. The database refuses a value that does not suit its field, and names the field.
func (c *converter) fieldValues(values map[string]any) map[string]any {
	for name := range values {
		c.need(slices.ContainsFunc(c.fields, func(f Field) bool { return f.Name == name }), "“fields” that are in the file")
	}
	return values
}
