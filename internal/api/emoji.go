package api

import (
	"slices"

	"github.com/danielgtaylor/huma/v2"
)

// An Emoji names a reaction to a comment.
type Emoji string

// The table reactions has the same list.
var emoji = []Emoji{"thumbs_up", "thumbs_down", "smile", "party", "confused", "heart", "rocket", "eyes", "check", "thanks"}

func (e Emoji) IsKnown() bool { return slices.Contains(emoji, e) }

func (Emoji) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: Map(emoji, func(e Emoji) any { return string(e) }), Examples: []any{string(emoji[0])}}
}
