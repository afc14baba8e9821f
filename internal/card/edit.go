package card

import (
	"context"
	"net/http"
	"reflect"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// ShortFields are what both a create and an edit can set.
type ShortFields struct {
	Priority      api.Clearable[string]  `json:"priority,omitzero" enum:"urgent,high,medium,low"`
	StartDate     api.Clearable[string]  `json:"start_date,omitzero" format:"date"`
	DueDate       api.Clearable[string]  `json:"due_date,omitzero" format:"date"`
	Estimate      api.Clearable[float64] `json:"estimate,omitzero" minimum:"0" maximum:"1000000"`
	Blocked       api.Optional[bool]     `json:"blocked,omitzero" doc:"False also drops the reason"`
	BlockedReason api.Clearable[string]  `json:"blocked_reason,omitzero" maxLength:"1000" doc:"Giving one blocks the card"`
	Fields        map[string]any         `json:"fields,omitempty" maxProperties:"50" doc:"Custom fields, by id. Null clears one, and those omitted stay. Options go by name."`
}

// Changes are what an edit can do to a card, alone or in a batch.
type Changes struct {
	ShortFields
	Tags

	Version     *int64                `json:"version,omitempty" example:"1" doc:"The version that the edit started from. Title and description need it, or If-Match."`
	Title       api.Optional[string]  `json:"title,omitzero" minLength:"1" maxLength:"1000" example:"Renew the certificate"`
	Description api.Clearable[string] `json:"description,omitzero" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
	ParentID    api.Clearable[int64]  `json:"parent_id,omitzero" doc:"A card on any board where the caller is an editor"`
	Share       api.Clearable[int16]  `json:"share,omitzero" minimum:"0" maximum:"100" doc:"Needs the editor role on the parent's board. Null returns it to the even split."`
}

func (c *Changes) editsText() bool { return c.Title.Value != nil || c.Description.Sent }
func (c *Changes) relinks() bool   { return c.ParentID.Sent || c.Share.Sent }

func (c *Changes) setsOnlyShortFields() bool {
	return !c.editsText() && !c.relinks() && c.Fields == nil && reflect.ValueOf(c.Tags).IsZero()
}

type CardPatch struct {
	api.MergeOptions
	Changes

	Merge bool `json:"merge,omitempty" doc:"If that version is stale, merge with what was saved since: the description by blocks, and the title as one"`
}

type editInput struct {
	api.PathID

	IfMatch string `header:"If-Match" maxLength:"1000" doc:"The card's ETag, in place of version"`
	Body    CardPatch
}

func (h handlers) registerEdit(to *api.API) {
	api.Register(to, "PATCH /cards/{id}", api.Doc{
		ID: "editCard", Tag: tag, Conditional: true, Summary: "Change a card's fields", MaxBodyBytes: api.MaxTextBody,
		Description: "Omitted fields are left alone, and null clears. A stale edit of the title or description is refused, " +
			"with the card as it is now in `current`, unless `merge` is true and nothing clashes. For the other fields the last write wins.",
		Errors: []int{http.StatusPreconditionRequired},
	}, h.edit)
}

func (h handlers) edit(ctx context.Context, in *editInput) (*cardOutput, error) {
	versions, err := in.acceptedVersions()
	if err != nil {
		return nil, err
	}
	touches := api.Touches(ctx, "cards", in.ID).And("cards", listOf(in.Body.ParentID.Value)...).WithTrees(in.Body.relinks())
	if err := in.Body.CheckSave(ctx, h.db, touches, in.Body.Description.Value); err != nil {
		return nil, err
	}
	merge := in.merge(versions)
	if merge == nil && in.Body.MergeOptions != (api.MergeOptions{}) {
		return nil, api.Invalid("base and set_aside need merge to be true, and one version.")
	}
	var apply postgres.Command = func(ctx context.Context, q *dbgen.Queries) error { return in.apply(ctx, q, versions, merge) }
	if versions == nil && in.Body.setsOnlyShortFields() {
		edit := shortEdit{touches.Actor, in.ID, api.JSON(in.Body.ShortFields)}
		return h.write(ctx, touches.WithBrief(true), editJoiner.Or(apply, edit))
	}
	return api.SaveMerging(ctx, h.db, merge, func() (*cardOutput, error) { return h.write(ctx, touches, apply) })
}

// merge returns nil if a stale edit is to be refused.
func (in *editInput) merge(versions []int64) *api.Merge {
	if !in.Body.Merge || len(versions) != 1 {
		return nil
	}
	mine := api.Text{Title: in.Body.Title.Value, Body: in.Body.Description.Value}
	if in.Body.Description.Sent && mine.Body == nil {
		mine.Body = new("")
	}
	return &api.Merge{MergeOptions: in.Body.MergeOptions, Kind: "card", ID: in.ID, Version: versions[0], Mine: mine}
}

func textOf(card api.CardDetail) api.Text {
	return api.Text{Title: &card.Title, Body: &card.Description}
}

func (in *editInput) apply(ctx context.Context, q *dbgen.Queries, versions []int64, merge *api.Merge) error {
	write := func(patch CardPatch, versions []int64) (bool, error) {
		patch.MergeOptions = api.MergeOptions{}
		written, err := q.CardEdit(ctx, dbgen.CardEditParams{Actor: api.UserID(ctx), CardID: in.ID, Patch: api.JSON(patch), Versions: versions})
		if err != nil || !written || merge == nil {
			return written, err
		}
		return true, merge.Finish(ctx, q, versions[0])
	}
	if merge != nil {
		versions = []int64{merge.PlainVersion()}
	}
	if written, err := write(in.Body, versions); err != nil || written {
		return err
	}

	current, err := readCard(ctx, q, in.ID)
	if err != nil {
		return err
	}
	if merge == nil {
		return stale(ctx, current)
	}
	merged, err := merge.With(ctx, q, textOf(current), stale(ctx, current))
	if err != nil {
		return err
	}

	patch := in.Body
	patch.Title.Value, patch.Description.Value = merged.Title, merged.Body
	_, err = write(patch, []int64{current.Version}) // in one snapshot, that version cannot be stale
	return err
}
