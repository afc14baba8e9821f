package api

import (
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// A BoardChoice narrows a listing across boards. It never reaches a board that the reader cannot see.
type BoardChoice struct {
	Boards []DecimalID  `query:"board" json:"board,omitempty" maxItems:"100" doc:"These boards, and those of team. With neither, all of the caller's."`
	Teams  []TeamOrMine `query:"team" json:"team,omitempty" maxItems:"100" doc:"The boards on which these teams have a role; mine stands for the caller's teams"`
}

// TeamOrMine is a team's id, or "mine" for the teams of whoever is reading.
type TeamOrMine string

func (TeamOrMine) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^([0-9]{1,18}|mine)$", PatternDescription: "an id, or mine"}
}

var sortsAcrossBoards = []string{"due", "priority", "created", "updated", "title"}

// CheckAcrossBoards refuses a filter or a sort that has a meaning only on one board.
func CheckAcrossBoards(filter Filter, sort Sort) error {
	if len(filter.Labels)+len(filter.Parents)+len(filter.Columns)+len(filter.Fields) > 0 || filter.Lane != "" {
		return Invalid("The filters label, parent, column, field and lane belong to one board. Across boards, name labels with label_name.")
	}
	if sort != "" && !slices.Contains(sortsAcrossBoards, strings.TrimPrefix(string(sort), "-")) {
		return Invalid("Across boards, sort by one of " + strings.Join(sortsAcrossBoards, ", ") + ".")
	}
	return nil
}
