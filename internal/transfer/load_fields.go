package transfer

import (
	"context"
	"strconv"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

func (l *loader) fields(ctx context.Context) error {
	l.fieldIDs = map[string]string{}
	for _, field := range l.board.Fields {
		id, err := l.q.FieldCreate(ctx, dbgen.FieldCreateParams{
			Actor: l.owner, BoardID: l.boardID, Name: field.Name, Type: field.Type, Options: field.Options, OnFace: field.OnFace,
		})
		if err != nil {
			return err
		}
		l.fieldIDs[field.Name] = strconv.FormatInt(id, 10)
	}
	return nil
}

// fieldValues leaves options as they are, since a new option's key is its name.
func (l *loader) fieldValues(byName map[string]any) []byte {
	byID := make(map[string]any, len(byName))
	for name, value := range byName {
		byID[l.fieldIDs[name]] = value
	}
	return api.JSON(byID)
}
