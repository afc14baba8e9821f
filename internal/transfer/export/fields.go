package export

import (
	"context"
	"encoding/json"
	"strconv"

	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/native"
	"example.com/laneway/internal/transfer/sheet"
)

// fieldValues gives custom fields by name.
func (b *Board) fieldValues(stored []byte) map[string]any {
	var byID map[string]any
	_ = json.Unmarshal(stored, &byID) // it is a jsonb object, or nothing for a card that has left
	byName := make(map[string]any, len(byID))
	for _, field := range b.fields {
		if value, has := byID[strconv.FormatInt(field.ID, 10)]; has {
			byName[field.Name] = value
		}
	}
	return byName
}

func (w *jsonWriter) writeFields(context.Context) error {
	for _, field := range w.fields {
		if err := w.add(native.Field{Name: field.Name, Type: field.Type, OnFace: field.OnFace, Options: field.OptionNames}); err != nil {
			return err
		}
	}
	return nil
}

func (b *Board) fieldHeaders() (headers []string) {
	for _, field := range b.fields {
		headers = append(headers, sheet.CustomHeader(field.Name, field.Type))
	}
	return headers
}

func (b *Board) fieldCells(card dbgen.ExportCardsRow) (cells []string) {
	values := b.fieldValues(card.FieldValues)
	for _, field := range b.fields {
		cells = append(cells, cardfield.CustomText(values[field.Name], sheet.JoinList))
	}
	return cells
}
