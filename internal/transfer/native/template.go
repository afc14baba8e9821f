package native

import (
	"slices"
	"unicode/utf8"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/transfer/draft"
)

type Template struct {
	Name        string         `json:"name"`
	Title       string         `json:"title,omitempty"`
	Description string         `json:"description,omitempty"`
	Priority    *string        `json:"priority,omitempty"`
	Estimate    *float64       `json:"estimate,omitempty"`
	DueInDays   *int32         `json:"due_in_days,omitempty"`
	Labels      []int          `json:"labels,omitempty"`
	Assignees   []Person       `json:"assignees,omitempty"`
	Fields      map[string]any `json:"fields,omitempty"` // by name
}

type Schedule struct {
	Template int `json:"template,omitempty"` // 0 if it has been deleted
	Column   int `json:"column"`
	draft.Timing
}

func (t Template) items() int { return len(t.Labels) + len(t.Assignees) + len(t.Fields) }

func (c *converter) addTemplate(source Template) {
	c.need(utf8.RuneCountInString(source.Title) <= draft.MaxTitle, "a “title” of at most 1,000 characters")
	c.need(utf8.RuneCountInString(source.Description) <= draft.MaxTemplateText, "a “description” of at most 65,536 characters")
	c.need(source.DueInDays == nil || *source.DueInDays >= 0 && *source.DueInDays <= 3650, "a “due_in_days” from 0 to 3650")
	c.shortFields(cardfield.Values{Priority: source.Priority, Estimate: source.Estimate})
	c.draft.Templates = append(c.draft.Templates, draft.Template{
		Name: source.Name, Title: c.text(source.Title), Description: source.Description, Priority: source.Priority, Estimate: source.Estimate,
		DueInDays: source.DueInDays, Labels: c.labelIndexes(source.Labels), Fields: c.fieldValues(source.Fields), Assignees: api.Map(source.Assignees, c.person),
	})
}

func (c *converter) addSchedule(source Schedule) {
	c.need(source.Template >= 0 && source.Template <= len(c.templates), "a “template” that is in the file")
	c.need(source.Column >= 1 && source.Column <= len(c.columns), "a “column” that is in the file")
	c.need(source.Every >= 1 && source.Every <= 365, "an “every” from 1 to 365")
	c.need(!slices.ContainsFunc(source.Weekdays, func(day int32) bool { return day < 1 || day > 7 }), "“weekdays” from 1 to 7")
	c.need(cardfield.ParseDate(&source.StartsOn) != nil, "a “starts_on” such as 2026-03-12")
	source.Frequency = c.oneOf("frequency", source.Frequency, "daily", "weekly", "monthly", "yearly", "after_done")

	schedule := draft.Schedule{Column: source.Column - 1, Timing: source.Timing}
	if source.Template != 0 {
		schedule.Template = new(source.Template - 1)
	}
	c.draft.Warnings.Add("Recurring cards are paused. Look them over under Automation, and resume those that you want.")
	c.draft.Schedules = append(c.draft.Schedules, schedule)
}
