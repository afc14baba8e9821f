package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// sprintf groups digits: 100,000.
var sprintf = message.NewPrinter(language.English).Sprintf

// A measure is one row of the table. Its target bounds the ratio of value to reference,
// or the value itself where there is no reference.
type measure struct {
	name      string
	value     float64
	unit      string
	against   string
	reference float64
	percent   bool // show the ratio as a percentage
	target    target
}

// A target is the bound that a measure should meet. The zero target is none, and the measure is only reported.
type target struct {
	relation string
	bound    float64
	stretch  bool
}

func atMost(bound float64) target  { return target{relation: "≤", bound: bound} }
func atLeast(bound float64) target { return target{relation: "≥", bound: bound} }
func under(bound float64) target   { return target{relation: "<", bound: bound} }

func stretch(t target) target {
	t.stretch = true
	return t
}

func (t target) isMet(figure float64) bool {
	switch t.relation {
	case "≥":
		return figure >= t.bound
	case "<":
		return figure < t.bound
	}
	return figure <= t.bound
}

type section struct {
	scenario string
	measures []measure
}

func printTable(to io.Writer, sections []section) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SCENARIO\tMEASURE\tVALUE\tREFERENCE\tRATIO\tTARGET\tRESULT")
	for _, s := range sections {
		for _, m := range s.measures {
			fmt.Fprintf(table, "%s\t%s\n", s.scenario, m.row())
		}
	}
	return table.Flush()
}

func (m measure) row() string {
	judged, show := m.value, m.amount
	var reference, ratio, goal string
	if m.against != "" {
		judged, show = m.value/m.reference, m.ratio
		reference, ratio = m.amount(m.reference)+", "+m.against, show(judged)
	}

	result := "reported"
	if m.target != (target{}) {
		goal, result = m.target.relation+" "+show(m.target.bound), "MISSED"
		if m.target.stretch {
			goal += " (stretch)"
		}
		if m.target.isMet(judged) {
			result = "met"
		}
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%s", m.name, m.amount(m.value), reference, ratio, goal, result)
}

func (m measure) amount(value float64) string {
	if value >= 100 {
		return sprintf("%.0f %s", value, m.unit)
	}
	return fmt.Sprintf("%.3g %s", value, m.unit)
}

func (m measure) ratio(value float64) string {
	if m.percent {
		return fmt.Sprintf("%.1f%%", 100*value)
	}
	return fmt.Sprintf("%.2f×", value)
}
