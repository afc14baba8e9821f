package native

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/draft"
)

// A Rule reads as in the API, with places in the file's lists for ids, and numbers for cards. A user's id is a place in People.
type Rule struct {
	Name string `json:"name"`
	api.RuleSentence

	People []Person `json:"people,omitempty"`
}

func (c *converter) addRule(rule Rule) {
	var sentence any
	_ = json.Unmarshal(api.JSON(rule.RuleSentence), &sentence) // it was encoded just now
	if faults := huma.NewModelValidator().Validate(reflect.TypeFor[api.RuleSentence](), sentence); len(faults) > 0 {
		c.need(false, fmt.Sprintf("to be a rule that the API would take: %.200s", faults[0]))
	}
	c.draft.Warnings.Add("Rules are paused. Look them over under Automation, and resume those that you want.")
	c.draft.Rules = append(c.draft.Rules, draft.Rule{Name: c.text(rule.Name), RuleSentence: rule.RuleSentence, People: api.Map(rule.People, c.person)})
}
