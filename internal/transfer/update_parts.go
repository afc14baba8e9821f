package transfer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/facts"
)

// parts are a board's columns, labels, fields and people, and which of a file's they are.
type parts struct {
	ids     map[string]int64 // by their names as facts. What has been deleted here keeps its id, and so is not added again.
	columns map[int64]dbgen.ReimportColumnsRow
	labels  map[int64]string
	fields  map[int64]fieldHere
	people  map[string]draft.Match
}

type fieldHere struct {
	fieldType string
	options   map[string]string // keys, by name or key in lower case, since a key is an option's first name
}

func readMatches(ctx context.Context, q *dbgen.Queries, boardID int64) (map[string]draft.Match, error) {
	rows, err := q.ReimportPeople(ctx, boardID)
	matches := make(map[string]draft.Match, len(rows))
	for _, row := range rows {
		matches[row.Name] = draft.Match{UserID: row.UserID, Email: row.AwaitedEmail}
	}
	return matches, err
}

// readParts knows a part by the id that it was given, and failing that by its name.
func (u *update) readParts(ctx context.Context, q *dbgen.Queries) (p *parts, err error) {
	p = &parts{columns: map[int64]dbgen.ReimportColumnsRow{}, labels: map[int64]string{}, fields: map[int64]fieldHere{}}
	origin, err := q.ReimportOrigin(ctx, u.boardID)
	if err != nil {
		return nil, err
	} else if err := json.Unmarshal(origin.IDs, &p.ids); err != nil {
		return nil, err
	}
	for _, read := range []func(context.Context, *dbgen.Queries, *parts) error{u.readColumns, u.readLabels, u.readFields} {
		if err := read(ctx, q, p); err != nil {
			return nil, err
		}
	}
	p.people, err = readMatches(ctx, q, u.boardID)
	return p, err
}

func (u *update) columnName(index int) string {
	return facts.Name(facts.Column, u.source.Columns[index])
}

func (u *update) readColumns(ctx context.Context, q *dbgen.Queries, p *parts) error {
	rows, err := q.ReimportColumns(ctx, u.boardID)
	for _, row := range rows {
		p.columns[row.ID] = row
	}
	taken := map[int64]bool{}
	for i := range u.board.Columns {
		taken[p.ids[u.columnName(i)]] = true
	}
	for i, column := range u.board.Columns {
		if here, known := p.columns[p.ids[u.columnName(i)]]; known && (!here.Deleted || column.DeletedAt != nil) {
			continue
		}
		if at := slices.IndexFunc(rows, func(row dbgen.ReimportColumnsRow) bool {
			return !taken[row.ID] && row.Deleted == (column.DeletedAt != nil) && strings.EqualFold(row.Name, column.Name)
		}); at >= 0 {
			p.ids[u.columnName(i)], taken[rows[at].ID] = rows[at].ID, true
		}
	}
	return err
}

func (u *update) readLabels(ctx context.Context, q *dbgen.Queries, p *parts) error {
	rows, err := q.ReimportLabels(ctx, u.boardID)
	for _, row := range rows {
		p.labels[row.ID] = row.Name
	}
	for _, row := range rows {
		if name := facts.Named(facts.Label, row.Name); p.labels[p.ids[name]] == "" {
			p.ids[name] = row.ID
		}
	}
	return err
}

func (u *update) readFields(ctx context.Context, q *dbgen.Queries, p *parts) error {
	rows, err := q.ReimportFields(ctx, u.boardID)
	if err != nil {
		return err
	}
	for _, row := range rows {
		p.fields[row.ID] = fieldHere{row.Type, map[string]string{}}
	}
	for _, row := range rows {
		if name := facts.Named(facts.Field, row.Name); p.fields[p.ids[name]].options == nil {
			p.ids[name] = row.ID
		}
	}
	options, err := q.ReimportOptions(ctx, u.boardID)
	options = slices.DeleteFunc(options, func(o dbgen.ReimportOptionsRow) bool { return p.fields[o.FieldID].options == nil })
	for _, option := range options {
		p.fields[option.FieldID].options[strings.ToLower(option.Key)] = option.Key
	}
	for _, option := range options {
		p.fields[option.FieldID].options[strings.ToLower(option.Name)] = option.Key
	}
	return err
}

// isDeleted is true of a label or a field that the board had, and has no longer.
func (p *parts) isDeleted(name string) bool {
	id := p.ids[name]
	if kind, _ := facts.Split(name); kind == facts.Label {
		return id != 0 && p.labels[id] == ""
	}
	return id != 0 && p.fields[id].options == nil
}

// lacksColumn is also true of one that was deleted here, if a card has nowhere else to go.
func (u *update) lacksColumn(p *parts, index int) bool {
	here, known := p.columns[p.ids[u.columnName(index)]]
	return !known || here.Deleted && u.wantedColumns[index] && u.board.Columns[index].DeletedAt == nil
}

// addParts gives the board the columns, labels, fields, options and people that are new in the file.
func (u *update) addParts(ctx context.Context, q *dbgen.Queries) (*parts, error) {
	p, err := u.readParts(ctx, q)
	if err != nil {
		return nil, err
	}
	for _, add := range []func(context.Context, *dbgen.Queries, *parts) error{u.addColumns, u.addLabels, u.addFields, u.addPeople} {
		if err := add(ctx, q, p); err != nil {
			return nil, err
		}
	}
	if err := u.file.saveOrigin(ctx, q, u.boardID, p.ids); err != nil {
		return nil, err
	}
	return u.readParts(ctx, q)
}

// addColumns puts each after the one that it follows in the file, or else before the first.
func (u *update) addColumns(ctx context.Context, q *dbgen.Queries, p *parts) error {
	isShown := func(i int) bool { return !u.lacksColumn(p, i) && !p.columns[p.ids[u.columnName(i)]].Archived }
	place := dbgen.ReimportPlaceColumnParams{Actor: u.owner}
	for i := range slices.Backward(u.board.Columns) {
		if isShown(i) {
			place.BeforeID = p.ids[u.columnName(i)]
		}
	}
	for i, column := range u.board.Columns {
		if isShown(i) {
			place.BeforeID, place.AfterID = 0, p.ids[u.columnName(i)]
		} else if u.lacksColumn(p, i) {
			id, err := appendColumn(ctx, q, u.boardID, column)
			if p.ids[u.columnName(i)], place.ColumnID = id, id; err == nil && column.ArchivedAt == nil {
				err = q.ReimportPlaceColumn(ctx, place)
				place.BeforeID, place.AfterID = 0, id
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *update) addLabels(ctx context.Context, q *dbgen.Queries, p *parts) (err error) {
	for _, label := range u.board.Labels {
		if name := facts.Named(facts.Label, label.Name); err == nil && p.ids[name] == 0 {
			p.ids[name], err = q.ImportLabel(ctx, dbgen.ImportLabelParams{BoardID: u.boardID, Name: label.Name, Color: label.Color})
		}
	}
	return err
}

func (u *update) addFields(ctx context.Context, q *dbgen.Queries, p *parts) (err error) {
	for _, field := range u.board.Fields {
		name := facts.Named(facts.Field, field.Name)
		if p.ids[name] == 0 {
			p.ids[name], err = q.FieldCreate(ctx, dbgen.FieldCreateParams{
				Actor: u.owner, BoardID: u.boardID, Name: field.Name, Type: field.Type, Options: field.Options, OnFace: field.OnFace,
			})
		} else if options := u.newOptions(field.Name, p.fields[p.ids[name]]); len(options) > 0 {
			err = q.ReimportAddOptions(ctx, dbgen.ReimportAddOptionsParams{Actor: u.owner, FieldID: p.ids[name], Names: options})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newOptions goes by the cards' values, since the file may no longer look as if the field had options.
func (u *update) newOptions(name string, field fieldHere) (names []string) {
	if field.fieldType != "select" && field.fieldType != "multi_select" {
		return nil
	}
	seen := map[string]bool{}
	for _, i := range slices.Concat(u.toAdd, u.toMerge) {
		value, _ := field.convert(u.board.Cards[i].Fields[name])
		options, _ := value.([]string)
		if one, isOne := value.(string); isOne {
			options = []string{one}
		}
		for _, option := range options {
			if lower := strings.ToLower(option); field.options[lower] == "" && !seen[lower] {
				names, seen[lower] = append(names, option), true
			}
		}
	}
	return names
}

// convert fits a file's value to the field's type, which a table's values may have suggested differently last time.
func (f fieldHere) convert(value any) (converted any, fits bool) {
	text := facts.Text(value)
	switch list, isList := value.([]string); {
	case value == nil:
		return nil, true
	case f.fieldType == "select" && len(list) > 1:
		return nil, false
	case f.fieldType == "number":
		number, err := strconv.ParseFloat(text, 64)
		if value = number; err != nil {
			return nil, false
		}
	case f.fieldType == "multi_select" && !isList:
		value = []string{text}
	case f.fieldType != "multi_select" && f.fieldType != "checkbox":
		value = text
	}
	var (
		board draft.Board
		card  draft.Card
	)
	fits = board.SetField(&card, "field", f.fieldType, value)
	return card.Fields["field"], fits
}

// stored is a file's value as a card holds it, or nil if it cannot.
func (f fieldHere) stored(value any) any {
	value, _ = f.convert(value)
	key := func(option string) string { return cmp.Or(f.options[strings.ToLower(option)], option) }
	if options, isList := value.([]string); isList {
		return slices.Compact(slices.Sorted(slices.Values(api.Map(options, key))))
	} else if option, isText := value.(string); isText && f.fieldType == "select" {
		return key(option)
	}
	return value
}

func (u *update) addPeople(ctx context.Context, q *dbgen.Queries, p *parts) (err error) {
	var rows []dbgen.ImportPeopleParams
	for _, person := range u.board.People {
		if _, known := p.people[person.Name]; !known {
			rows = append(rows, dbgen.ImportPeopleParams{BoardID: u.boardID, Name: person.Name, Email: person.Email, Username: person.Username})
		}
	}
	copyRows(ctx, &err, q.ImportPeople, rows)
	for _, person := range u.newMatches(p) {
		if err == nil {
			_, err = q.ImportedPersonMatch(ctx, dbgen.ImportedPersonMatchParams{
				Actor: u.owner, BoardID: u.boardID, Name: person.Name, UserID: api.OrNull(person.Match.UserID), Email: api.OrNull(person.Match.Email),
			})
		}
	}
	return err
}

func (u *update) newMatches(p *parts) (people []draft.Participant) {
	for _, person := range u.board.People {
		if !u.file.choices.Earlier[person.Name] && person.Match != p.people[person.Name] {
			people = append(people, person)
		}
	}
	return people
}
