package draft

import (
	"encoding/json"
	"errors"
	"slices"
)

// The same limits as for saving a canvas.
const (
	maxSceneElements = 5000
	maxSceneDepth    = 16
)

var errNotScene = errors.New("not a scene that a canvas can hold")

// Renumber rewrites each card_id in a canvas's scene. Where rename gives 0, it becomes null.
func Renumber(scene []byte, rename func(int64) int64) ([]byte, error) {
	var parts struct {
		Nodes []map[string]any `json:"nodes"`
		Edges []map[string]any `json:"edges"`
	}
	if err := json.Unmarshal(scene, &parts); err != nil {
		return nil, err
	}
	if parts.Nodes == nil || parts.Edges == nil || max(len(parts.Nodes), len(parts.Edges)) > maxSceneElements {
		return nil, errNotScene
	}
	for _, element := range slices.Concat(parts.Nodes, parts.Edges) {
		if !renumber(element, rename, maxSceneDepth) {
			return nil, errNotScene
		}
	}
	return json.Marshal(parts)
}

// renumber reports whether the value nests no deeper than levels.
func renumber(value any, rename func(int64) int64, levels int) bool {
	switch value := value.(type) {
	case []any:
		return levels > 0 && !slices.ContainsFunc(value, func(v any) bool { return !renumber(v, rename, levels-1) })
	case map[string]any:
		for _, inner := range value {
			if levels == 0 || !renumber(inner, rename, levels-1) {
				return false
			}
		}
		if id, isNumber := value["card_id"].(float64); isNumber {
			value["card_id"] = nil
			if renamed := rename(int64(id)); renamed != 0 {
				value["card_id"] = renamed
			}
		}
		return levels > 0
	}
	return true
}
