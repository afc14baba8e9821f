package cardfield

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// CustomPrefix, before a custom field's name, is what the record and exports call that field.
const CustomPrefix = "field:"

// CustomTypes are the types that a custom field can have.
var CustomTypes = []string{"text", "number", "date", "checkbox", "select", "multi_select", "url"}

// CustomText words a custom field's value, as decoded from JSON. join puts a multi-select's options together.
func CustomText(value any, join func([]string) string) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		if value {
			return "yes"
		}
		return "no"
	case []any:
		names := make([]string, len(value))
		for i, name := range value {
			names[i] = fmt.Sprint(name)
		}
		return join(names)
	}
	return ""
}

// WordChange turns a row of the record that is about a custom field into what history shows: the field
// "custom", and values in words. It returns the field's name, or nothing for any other row.
func WordChange(field *string, values ...*string) (name string) {
	name, isCustom := strings.CutPrefix(*field, CustomPrefix)
	if !isCustom {
		return ""
	}
	*field = "custom"
	for _, text := range values {
		var value any
		if text != nil && json.Unmarshal([]byte(*text), &value) == nil { // imported history may hold anything
			*text = CustomText(value, func(names []string) string { return strings.Join(names, ", ") })
		}
	}
	return name
}
