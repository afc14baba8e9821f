package routine

import (
	"context"
	"encoding/json"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const templateTag = "Templates"

type CardTemplate struct {
	ID          int64          `json:"id" example:"3"`
	BoardID     int64          `json:"board_id" example:"1"`
	Name        string         `json:"name" example:"Weekly checks"`
	Title       string         `json:"title" example:"Checks for {date}" doc:"If it is empty, cards take the name"`
	Description string         `json:"description" example:"- [ ] Test the backups"`
	Priority    *string        `json:"priority" example:"high" doc:"urgent, high, medium or low"`
	Estimate    *float64       `json:"estimate" example:"3"`
	DueInDays   *int32         `json:"due_in_days" example:"4"`
	LabelIDs    []int64        `json:"label_ids"`
	AssigneeIDs []int64        `json:"assignee_ids"`
	Fields      map[string]any `json:"fields" doc:"Custom fields, by id"`
}

type CardTemplates struct {
	Templates []CardTemplate `json:"templates"`
}

// TemplateContent is what both a create and an edit can set.
type TemplateContent struct {
	Title       api.Optional[string]   `json:"title,omitzero" maxLength:"1000" example:"Checks for {date}" doc:"{date} becomes the card's date. If it is empty, cards take the name."`
	Description api.Optional[string]   `json:"description,omitzero" maxLength:"65536" example:"- [ ] Test the backups" doc:"GitHub-flavoured Markdown"`
	Priority    api.Clearable[string]  `json:"priority,omitzero" enum:"urgent,high,medium,low"`
	Estimate    api.Clearable[float64] `json:"estimate,omitzero" minimum:"0" maximum:"1000000"`
	DueInDays   api.Clearable[int32]   `json:"due_in_days,omitzero" minimum:"0" maximum:"3650" doc:"After the card's date"`
	LabelIDs    []int64                `json:"label_ids,omitzero" maxItems:"1000"`
	AssigneeIDs []int64                `json:"assignee_ids,omitzero" maxItems:"1000" doc:"Members of the board"`
	Fields      map[string]any         `json:"fields,omitempty" maxProperties:"50" doc:"Custom fields, by id. Null clears one, and those omitted stay. Options go by name."`
}

type NewCardTemplate struct {
	TemplateContent

	Name string `json:"name" minLength:"1" maxLength:"200" example:"Weekly checks"`
}

type CardTemplatePatch struct {
	TemplateContent

	Name api.Optional[string] `json:"name,omitzero" minLength:"1" maxLength:"200" example:"Weekly checks"`
}

type createTemplateInput struct {
	api.PathID
	api.Idempotent

	Body NewCardTemplate
}

type editTemplateInput struct {
	api.PathID

	Body CardTemplatePatch
}

func (h handlers) registerTemplates(to *api.API) {
	api.Register(to, "GET /boards/{id}/card-templates", api.Doc{
		ID: "listCardTemplates", Tag: templateTag, Summary: "List a board's card templates",
	}, h.listTemplates)
	api.Register(to, "POST /boards/{id}/card-templates", api.Doc{
		ID: "createCardTemplate", Tag: templateTag, Summary: "Add a card template", Status: http.StatusCreated,
		Description: "Give its id as template_id when creating a card. A board can have 50.",
	}, h.createTemplate)
	api.Register(to, "PATCH /card-templates/{id}", api.Doc{
		ID: "editCardTemplate", Tag: templateTag, Summary: "Change a card template", Description: "Cards that were made from it stay as they are.",
	}, h.editTemplate)
	api.Register(to, "DELETE /card-templates/{id}", api.Doc{
		ID: "deleteCardTemplate", Tag: templateTag, Summary: "Delete a card template", Description: "Schedules that use it stop, and say why.",
	}, h.deleteTemplate)
}

func (h handlers) listTemplates(ctx context.Context, in *api.PathID) (*api.Reply[CardTemplates], error) {
	rows, err := listOfBoard(ctx, h.db, in.ID, (*dbgen.Queries).CardTemplateList)
	return api.Answer(CardTemplates{Templates: api.Map(rows, newTemplate)}, err)
}

func (h handlers) createTemplate(ctx context.Context, in *createTemplateInput) (*api.Reply[CardTemplate], error) {
	touches := api.Touches(ctx, "boards", in.ID)
	if err := api.CheckMarkdown(ctx, h.db, touches, in.Body.Description.Value); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Write(ctx, h.db, touches, func(ctx context.Context, q *dbgen.Queries) (CardTemplate, error) {
		id, err := q.CardTemplateCreate(ctx, dbgen.CardTemplateCreateParams{Actor: api.UserID(ctx), BoardID: in.ID, Patch: api.JSON(in.Body)})
		if err != nil {
			return CardTemplate{}, err
		}
		return readTemplate(ctx, q, id)
	}))
}

func (h handlers) editTemplate(ctx context.Context, in *editTemplateInput) (*api.Reply[CardTemplate], error) {
	touches := api.Touches(ctx, "card_templates", in.ID)
	if err := api.CheckMarkdown(ctx, h.db, touches, in.Body.Description.Value); err != nil {
		return nil, err
	}
	edit := func(ctx context.Context, q *dbgen.Queries) error {
		return q.CardTemplateEdit(ctx, dbgen.CardTemplateEditParams{Actor: api.UserID(ctx), TemplateID: in.ID, Patch: api.JSON(in.Body)})
	}
	return api.Answer(postgres.Write(ctx, h.db, touches, postgres.Then(edit, in.ID, readTemplate)))
}

func (h handlers) deleteTemplate(ctx context.Context, in *api.PathID) (*api.Nothing, error) {
	return api.Done(postgres.Exec(ctx, h.db, api.Touches(ctx, "card_templates", in.ID), func(ctx context.Context, q *dbgen.Queries) error {
		return q.CardTemplateDelete(ctx, dbgen.CardTemplateDeleteParams{Actor: api.UserID(ctx), TemplateID: in.ID})
	}))
}

func readTemplate(ctx context.Context, q *dbgen.Queries, id int64) (CardTemplate, error) {
	row, err := q.CardTemplateGet(ctx, id)
	return newTemplate(row), err
}

func newTemplate(row dbgen.CardTemplateSummary) CardTemplate {
	template := CardTemplate{
		ID: row.ID, BoardID: row.BoardID, Name: row.Name, Title: row.Title, Description: row.Description,
		Priority: row.Priority, Estimate: row.Estimate, DueInDays: row.DueInDays, LabelIDs: row.LabelIDs, AssigneeIDs: row.AssigneeIDs,
	}
	_ = json.Unmarshal(row.FieldValues, &template.Fields) // it is a jsonb object
	return template
}
