package api

import (
	"example.com/laneway/internal/cardfield"
	"example.com/laneway/internal/dbgen"
)

// PublicCard is a card as a public link shows it, in replies and socket frames.
// It embeds nothing of Card, so that a field added there stays private.
type PublicCard struct {
	ID             int64         `json:"id" example:"7"`
	ColumnID       int64         `json:"column_id" example:"2"`
	Number         int64         `json:"number" example:"12"`
	Key            string        `json:"key" example:"WEB-12"`
	Title          string        `json:"title" example:"Renew the certificate"`
	Position       int64         `json:"position" example:"1048576" doc:"What a column sorts by, then by id"`
	HasDescription bool          `json:"has_description"`
	Labels         []PublicLabel `json:"labels"`
	DueDate        *string       `json:"due_date" format:"date"`
	Overdue        bool          `json:"overdue"`
	Blocked        bool          `json:"blocked"`
	TasksDone      int32         `json:"tasks_done" doc:"Ticked task list items in the description"`
	TasksTotal     int32         `json:"tasks_total"`
	CoverID        *int64        `json:"cover_id" doc:"For getPublicImage"`
}

type PublicLabel struct {
	Name  string `json:"name" example:"Bug"`
	Color string `json:"color" enum:"gray,red,orange,yellow,green,teal,blue,purple,pink"`
}

// PublicCardSet is some of a board's public cards, with every column's count, from one snapshot.
type PublicCardSet struct {
	Cards  []PublicCard
	Counts map[string]int64
}

func NewPublicCard(row dbgen.PublicCard) PublicCard {
	labels := make([]PublicLabel, len(row.LabelNames))
	for i, name := range row.LabelNames {
		labels[i] = PublicLabel{Name: name, Color: row.LabelColors[i]}
	}
	return PublicCard{
		ID: row.ID, ColumnID: row.ColumnID, Number: row.Number, Key: row.Key, Title: row.Title, Position: row.Position,
		HasDescription: row.HasDescription, Labels: labels, DueDate: cardfield.FormatDate(row.DueDate), Overdue: row.Overdue,
		Blocked: row.Blocked, TasksDone: row.TasksDone, TasksTotal: row.TasksTotal, CoverID: row.CoverID,
	}
}
