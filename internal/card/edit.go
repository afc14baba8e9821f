package card

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type CardPatch struct {
	Version       *int64                 `json:"version,omitempty" example:"1" doc:"The version that the edit started from. Title and description need it, or If-Match."`
	Title         *string                `json:"title,omitempty" minLength:"1" maxLength:"1000" example:"Renew the certificate"`
	Description   api.Clearable[string]  `json:"description,omitzero" maxLength:"1000000" doc:"GitHub-flavoured Markdown, up to 1 MB"`
	DueDate       api.Clearable[string]  `json:"due_date,omitzero" format:"date"`
	Estimate      api.Clearable[float64] `json:"estimate,omitzero" minimum:"0" maximum:"1000000"`
	Blocked       *bool                  `json:"blocked,omitempty" doc:"False also drops the reason"`
	BlockedReason api.Clearable[string]  `json:"blocked_reason,omitzero" maxLength:"1000" doc:"Giving one blocks the card"`
	ParentID      api.Clearable[int64]   `json:"parent_id,omitzero" doc:"A card on any board where the caller is an editor"`
	Share         api.Clearable[int16]   `json:"share,omitzero" minimum:"0" maximum:"100" doc:"Needs the editor role on the parent's board. Null returns it to the even split."`
}

type editInput struct {
	api.PathID

	IfMatch string `header:"If-Match" maxLength:"1000" doc:"The card's ETag, in place of version"`
	Body    CardPatch
}

func (h handlers) registerEdit(to *api.API) {
	api.Register(to, "PATCH /cards/{id}", api.Doc{
		ID: "editCard", Tag: tag, Summary: "Change a card's fields", MaxBodyBytes: maxTextBody,
		Description: "Omitted fields are left alone, and null clears. A stale edit of the title or description is refused, " +
			"with the card as it is now in `current`. For the other fields the last write wins.",
		Errors: []int{http.StatusPreconditionFailed, http.StatusPreconditionRequired},
	}, h.edit)
}

func (h handlers) edit(ctx context.Context, in *editInput) (*cardOutput, error) {
	versions, err := in.acceptedVersions()
	if err != nil {
		return nil, err
	}
	edit := dbgen.CardEditParams{Actor: api.UserID(ctx), CardID: in.ID, Patch: api.JSON(in.Body), Versions: versions}
	touches := touchesCards(ctx, in.ID).WithTrees(in.Body.ParentID.Sent || in.Body.Share.Sent)
	if parent := in.Body.ParentID.Value; parent != nil {
		touches.Cards = append(touches.Cards, *parent)
	}
	command := func(ctx context.Context, q *dbgen.Queries) error {
		if written, err := q.CardEdit(ctx, edit); err != nil || written {
			return err
		}
		current, err := readCard(ctx, q, in.ID)
		if err != nil {
			return err
		}
		return in.stale(current)
	}
	return answer(postgres.Write(ctx, h.db, touches, postgres.Then(command, in.ID, readCard)))
}

// acceptedVersions returns nil when any version will do.
func (in *editInput) acceptedVersions() ([]int64, error) {
	versions := parseIfMatch(in.IfMatch)
	switch editsText := in.Body.Title != nil || in.Body.Description.Sent; {
	case !editsText:
		return versions, nil
	case in.Body.Version == nil && in.IfMatch == "":
		return nil, api.NewProblem(http.StatusPreconditionRequired, "version_required",
			"Send the version that your edit started from, so that it cannot overwrite someone else's.")
	case in.Body.Version == nil:
		return versions, nil
	case versions == nil || slices.Contains(versions, *in.Body.Version):
		return []int64{*in.Body.Version}, nil
	}
	return []int64{}, nil
}

func (in *editInput) stale(current api.CardDetail) error {
	status := http.StatusConflict
	if versions := parseIfMatch(in.IfMatch); versions != nil && !slices.Contains(versions, current.Version) {
		status = http.StatusPreconditionFailed
	}
	problem := api.NewProblem(status, "stale_version", "Someone else changed this card first.")
	problem.Current = &current
	return problem
}

// parseIfMatch returns the versions that the header lists, or nil if it is absent or "*".
// A tag that we did not issue matches nothing.
func parseIfMatch(header string) []int64 {
	if header == "" || header == "*" {
		return nil
	}
	versions := []int64{}
	for entry := range strings.SplitSeq(header, ",") {
		etag := strings.TrimSpace(entry)
		if version, err := strconv.ParseInt(strings.Trim(etag, `"`), 10, 64); err == nil && etag == etagOf(version) {
			versions = append(versions, version)
		}
	}
	return versions
}

func etagOf(version int64) string { return `"` + strconv.FormatInt(version, 10) + `"` }
