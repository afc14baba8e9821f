package canvas

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/jsoncheck"
)

const maxDepth = 16

// Scene is a drawing. The server keeps its elements without reading them; docs/notes-and-canvases.md
// has the shapes that the web app draws.
type Scene struct {
	Nodes []map[string]any `json:"nodes" maxItems:"5000"`
	Edges []map[string]any `json:"edges" maxItems:"5000"`

	source string // the JSON, whose numbers have not been rounded
}

func (s *Scene) UnmarshalJSON(data []byte) error {
	type fields Scene
	s.source = string(data)
	return json.Unmarshal(data, (*fields)(s))
}

// encode checks no size, since the limit on the request's body already bounds it.
func (s Scene) encode() ([]byte, error) {
	if err := jsoncheck.Numbers([]byte(s.source)); err != nil {
		return nil, api.Invalid("The scene cannot be kept: " + err.Error() + ".")
	}
	for _, elements := range []*[]map[string]any{&s.Nodes, &s.Edges} {
		if *elements == nil {
			*elements = []map[string]any{}
		}
		for _, element := range *elements {
			if nestsDeeperThan(element, maxDepth) {
				return nil, api.Invalid(fmt.Sprintf("A node or an edge cannot nest more than %d levels deep.", maxDepth))
			}
		}
	}
	return api.JSON(s), nil
}

func nestsDeeperThan(value any, levels int) bool {
	var inside []any
	switch value := value.(type) {
	case []any:
		inside = value
	case map[string]any:
		inside = slices.Collect(maps.Values(value))
	default:
		return false
	}
	return levels == 0 || slices.ContainsFunc(inside, func(v any) bool { return nestsDeeperThan(v, levels-1) })
}
