package native

import (
	"encoding/json"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

// A View is a shared one. In its settings, parents go by number, and labels, columns, fields, options and assignees by their places.
type View struct {
	Name     string           `json:"name"`
	Settings api.ViewSettings `json:"settings"`
	People   []Person         `json:"people,omitempty"` // its assignees
}

func (c *converter) addView(view View) {
	c.need(strings.TrimSpace(c.text(view.Name)) != "" && utf8.RuneCountInString(view.Name) <= draft.MaxName, "a “name” of 1 to 200 characters")
	var settings any
	_ = json.Unmarshal(api.JSON(view.Settings), &settings) // it was just encoded
	faults := huma.NewModelValidator().Validate(reflect.TypeFor[api.ViewSettings](), settings)
	c.need(len(faults) == 0 && view.Settings.CheckForBoard() == nil, "“settings” that the API takes for a board's view")
	c.draft.Views = append(c.draft.Views, draft.View{Name: view.Name, Settings: view.Settings, People: api.Map(view.People, c.person)})
}
