package api

import (
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/dbgen"
)

type CustomField struct {
	ID      int64         `json:"id" example:"6"`
	BoardID int64         `json:"board_id" example:"1"`
	Name    string        `json:"name" example:"Severity"`
	Type    string        `json:"type" enum:"text,number,date,checkbox,select,multi_select,url" example:"select"`
	OnFace  bool          `json:"on_face" doc:"Whether cards show it on the board"`
	Options []FieldOption `json:"options" doc:"Empty unless it is a select or a multi_select"`
}

type FieldOption struct {
	ID   int64  `json:"id" example:"8"`
	Name string `json:"name" example:"Minor"`
}

func NewCustomField(row dbgen.FieldSummary) CustomField {
	field := CustomField{ID: row.ID, BoardID: row.BoardID, Name: row.Name, Type: row.Type, OnFace: row.OnFace, Options: []FieldOption{}}
	for i, id := range row.OptionIDs {
		field.Options = append(field.Options, FieldOption{ID: id, Name: row.OptionNames[i]})
	}
	return field
}

// FieldValues is a JSON object by field id. It stays as the database wrote it, since listings only pass it on.
type FieldValues struct{ json.RawMessage }

func (FieldValues) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true}
}
