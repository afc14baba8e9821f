package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/laneway/internal/transfer/draft"
)

// Fields with these names hold a choice, however few rows there are to show it.
var choiceHeaders = meanings(map[string]string{"choice": "type, issue type, work type, work item type, story type, task type, sprint, iteration, " +
	"iteration path, area path, cycle name, milestone, project, team, category, component, components, component/s, fix versions, fix version/s, " +
	"affects versions, severity, priority, size, swimlane, group, color, list name, reporter, type de ticket, tipo de incidencia, tipo de item, vorgangstyp, " +
	"typ zgłoszenia, тип задачи, 課題タイプ, 问题类型, 이슈 유형, 스프린트"})

// A valueCensus is what the cells under one header have in common.
type valueCensus struct {
	fields []int

	values, numbers, flags, dates, addresses int
	longest                                  int
	debits                                   int // numbers such as (7) and 7-, which are negative only beside plain ones
	hasLines, several, bracketed, ambiguous  bool
	dateOrders                               []string
	decimalMarks                             string
	needsMark                                bool            // a number such as 1.234 can be read two ways
	cells, items                             map[string]bool // the distinct ones, up to a limit; items are those of lists
}

// Past this many, a field's values are not options.
const maxChoices = 200

// typeCustomFields makes a custom field of each header that has no other role, if its values fit a type and the board has room.
func (l *Layout) typeCustomFields(t *table) error {
	all, byName := []*valueCensus{}, map[string]*valueCensus{}
	for i, field := range l.Fields {
		if field.Example == "" || field.Role != Custom && (field.Role != Text || field.chosen) {
			continue
		}
		census := byName[matchKey(field.name)]
		if census == nil && len(all) < 4*draft.MaxFields {
			census = &valueCensus{dateOrders: l.dateOrders, cells: map[string]bool{}, items: map[string]bool{}}
			census.several = slices.Contains(l.tool.lists, plain(field.name)) // a newer export may have two, and a field keeps its type
			if l.isExport() {
				census.decimalMarks = "."
			}
			all, byName[matchKey(field.name)] = append(all, census), census
		}
		if l.Fields[i].Role = Text; census != nil {
			census.fields = append(census.fields, i)
		}
	}
	if len(all) == 0 {
		return nil
	}
	err := t.eachRow(func(r row) error {
		if !l.namesCard(r) {
			return nil
		}
		for _, census := range all {
			census.addRow(l, r)
		}
		return nil
	})

	fields, options := 0, 0
	for _, census := range all {
		first := l.Fields[census.fields[0]]
		kind, needed := census.fieldType(choiceHeaders[squeezed(first.name)] != "", draft.MaxOptions-options)
		if l.isExport() && (first.statedType != "" || typeSuffixes[kind] != "") {
			kind, needed = cmp.Or(first.statedType, "text"), 0 // its options fitted one board before
		}
		if kind == "" && first.chosen {
			kind = "text" // the values that do not fit go to the description
		}
		if kind == "" || fields == draft.MaxFields {
			continue
		}
		fields, options = fields+1, options+needed
		for _, i := range census.fields {
			l.Fields[i].Role, l.Fields[i].Type, l.Fields[i].isList = Custom, kind, kind == "multi_select" && !census.several
			l.Fields[i].dateOrders, l.Fields[i].decimalMark = census.dateOrders, census.decimalMarks
		}
	}
	return err
}

// namesCard is false for a row that is left out, such as one of units. Its cells must not decide a field's type, nor need they fit it.
func (l *Layout) namesCard(r row) bool {
	for i := range l.Fields {
		if role := l.Fields[i].Role; (role == Title || role == Key || role == ID || role == Description) && r.cell(i) != "" {
			return true
		}
	}
	return false
}

func (v *valueCensus) addRow(l *Layout, r row) {
	filled := 0
	for _, i := range v.fields {
		if cell := l.clean(r.cell(i)); cell != "" && !isPlaceholder(cell) {
			filled++
			v.add(l, cell)
		}
	}
	v.several = v.several || filled > 1
}

// add stops trying a type once a value has ruled it out.
func (v *valueCensus) add(l *Layout, cell string) {
	if v.numbers == v.values {
		v.addNumber(cell)
	}
	if _, ok := parseFlag(cell); ok {
		v.flags++
	}
	if v.addresses == v.values && draft.IsAddress(cell) {
		v.addresses++
	}
	if v.dates == v.values && isDate(cell) {
		d, _ := parseDate(cell)
		if v.dates++; d.open {
			v.dateOrders = slices.DeleteFunc(slices.Clone(v.dateOrders), func(order string) bool { return !slices.Contains(d.orders, order) })
			v.ambiguous = true
		}
	}
	v.values, v.longest, v.hasLines = v.values+1, max(v.longest, utf8.RuneCountInString(cell)), v.hasLines || strings.Contains(cell, "\n")
	v.bracketed = v.bracketed || strings.HasPrefix(cell, `["`)
	if len(v.items) <= maxChoices && v.longest <= draft.MaxFieldText {
		if len(v.cells) <= 10*maxChoices {
			v.cells[strings.Clone(matchKey(cell))] = true
		}
		for _, item := range l.splitList(cell) {
			v.items[strings.Clone(matchKey(item))] = true
		}
	}
}

var (
	threeDigits  = regexp.MustCompile(`^-?[1-9]\d{0,2}[.,]\d{3}$`) // thousands or a fraction
	withFraction = regexp.MustCompile(`([.,])(\d{1,2}|\d{4,})$`)
)

// withMinus respells the negative numbers of typography and of accounting.
func withMinus(cell string) (number string, isDebit bool) {
	if rest, found := strings.CutPrefix(cell, "−"); found {
		return "-" + rest, false
	} else if rest, found := strings.CutSuffix(cell, "-"); found {
		return "-" + rest, true
	} else if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' {
		return "-" + cell[1:len(cell)-1], true
	}
	return cell, false
}

func (v *valueCensus) addNumber(cell string) {
	cell, isDebit := withMinus(cell)
	if isDebit {
		v.debits++
	}
	if threeDigits.MatchString(cell) {
		v.numbers, v.needsMark = v.numbers+1, true
	} else if _, ok := parseNumber(cell); ok {
		v.numbers++
		if parts := withFraction.FindStringSubmatch(cell); parts != nil && !strings.Contains(v.decimalMarks, parts[1]) {
			v.decimalMarks += parts[1]
		}
	}
}

// numberIn reads 1.234 by the decimal mark that the field's other values have.
func (f *Field) numberIn(cell string) float64 {
	cell, _ = withMinus(cell)
	value, _ := parseNumber(cell)
	if threeDigits.MatchString(cell) {
		value, _ = strconv.ParseFloat(strings.NewReplacer(f.decimalMark, ".", ".", "", ",", "").Replace(cell), 64)
	}
	return value
}

// fieldType is empty for values that only a description can hold. It also says how many options the field needs.
func (v *valueCensus) fieldType(isChoice bool, room int) (kind string, options int) {
	room = min(room, maxChoices)
	repeats := isChoice || 2*len(v.cells) <= v.values && v.longest <= 60
	switch {
	case v.values == 0 || v.hasLines || v.longest > draft.MaxFieldText:
		return "", 0
	case v.several && len(v.items) <= room && len(v.cells) <= room && v.longest <= draft.MaxName:
		return "multi_select", len(v.cells)
	case v.several:
		return "", 0
	case v.numbers == v.values && v.debits < v.values && !isChoice && (!v.needsMark || len(v.decimalMarks) == 1):
		return "number", 0
	case v.flags == v.values && v.numbers < v.values:
		return "checkbox", 0
	case v.dates == v.values && (!v.ambiguous || len(v.dateOrders) == 1):
		return "date", 0
	case v.addresses == v.values:
		return "url", 0
	case len(v.items) <= room && (v.bracketed || len(v.items) < len(v.cells)): // cells are combinations of fewer items
		return "multi_select", len(v.items)
	case repeats && len(v.items) <= room && len(v.cells) <= room && v.longest <= draft.MaxName:
		return "select", len(v.cells)
	}
	return "text", 0
}

// takeCustom is false for a cell that its field cannot hold.
func (c *converter) takeCustom(in *parsedRow, field *Field, cell string) bool {
	if isPlaceholder(cell) && (!c.isExport() || field.Type != "text" && field.statedType == "") {
		return true
	}
	var value any = cell
	switch field.Type {
	case "number":
		value = field.numberIn(cell)
	case "checkbox":
		value, _ = parseFlag(cell)
	case "date":
		d, _ := parseDate(cell)
		if d.open {
			d.orders = field.dateOrders
		}
		if d.clock != nil && *d.clock != 0 && !c.tool.instants {
			c.board.Warnings.Add("Times of day under “" + draft.Shorten(field.Header, 40) + "” were left out, since a date field holds a day.")
		}
		value = c.dayOf(d, nil).Format(time.DateOnly)
	case "multi_select":
		if value = []string{cell}; field.isList {
			value = c.splitList(cell)
		}
	}
	return c.board.SetField(&in.card, field.name, field.Type, value)
}
