package note

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type NoteSave struct {
	api.MergeOptions

	Version int64   `json:"version" example:"1" doc:"The version that the edit started from"`
	Title   *string `json:"title,omitempty" minLength:"1" maxLength:"200" doc:"Left alone if omitted, as is the body"`
	Body    *string `json:"body,omitempty" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
}

type saveInput struct {
	api.PathID

	Body NoteSave
}

func (h handlers) registerSave(to *api.API) {
	api.Register(to, "PUT /notes/{id}", api.Doc{
		ID: "saveNote", Tag: tag, Summary: "Save a note", MaxBodyBytes: api.MaxTextBody,
		Description: "A stale save is merged, block by block, with what others have saved since. If both changed the same " +
			"block, nothing is saved and the 409 lists the `clashes`.",
	}, h.save)
}

func (h handlers) save(ctx context.Context, in *saveInput) (*api.Reply[Note], error) {
	if err := in.Body.CheckSave(ctx, h.db, api.Touches(ctx, "notes", in.ID), in.Body.Body); err != nil {
		return nil, err
	}
	mine := api.Text{Title: in.Body.Title, Body: in.Body.Body}
	merge := api.Merge{MergeOptions: in.Body.MergeOptions, Kind: "note", ID: in.ID, Version: in.Body.Version, Mine: mine}
	save := func(ctx context.Context, q *dbgen.Queries) error {
		write := func(version int64, text api.Text) (bool, error) {
			written, err := q.NoteSave(ctx, dbgen.NoteSaveParams{Actor: api.UserID(ctx), NoteID: in.ID, Version: version, Title: text.Title, Body: text.Body})
			if err != nil || !written {
				return false, err
			}
			return true, merge.Finish(ctx, q, version)
		}
		if written, err := write(merge.PlainVersion(), mine); err != nil || written {
			return err
		}

		current, err := readNote(ctx, q, in.ID)
		if err != nil {
			return err
		}
		merged, err := merge.With(ctx, q, current.text(), api.Stale("note", current.Version))
		if err != nil {
			return err
		}
		_, err = write(current.Version, merged) // in one snapshot, that version cannot be stale
		return err
	}
	return api.SaveMerging(ctx, h.db, &merge, func() (*api.Reply[Note], error) { return h.change(ctx, in.ID, save) })
}

func (n Note) text() api.Text { return api.Text{Title: &n.Title, Body: &n.Body} }
