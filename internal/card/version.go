package card

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

var errVersionRequired = api.NewProblem(http.StatusPreconditionRequired, "version_required",
	"Send the version that your edit started from, so that it cannot overwrite someone else's.")

// acceptedVersions returns nil when any version will do.
func (in *editInput) acceptedVersions() ([]int64, error) {
	versions := parseIfMatch(in.IfMatch)
	switch {
	case !in.Body.editsText():
		return versions, nil
	case in.Body.Version == nil && in.IfMatch == "":
		return nil, errVersionRequired
	case in.Body.Version == nil:
		return versions, nil
	case versions == nil || slices.Contains(versions, *in.Body.Version):
		return []int64{*in.Body.Version}, nil
	}
	return []int64{}, nil
}

// ifMatching puts the check of the request's If-Match, if it has one, before a step on a card.
func ifMatching(ctx context.Context, cardID int64, step postgres.Step) []postgres.Step {
	if api.IfMatch(ctx) == "" {
		return []postgres.Step{step}
	}
	var check postgres.Command = func(ctx context.Context, q *dbgen.Queries) error {
		current, err := readCard(ctx, q, cardID)
		return cmp.Or(err, checkIfMatch(ctx, current))
	}
	return []postgres.Step{check, step}
}

func checkIfMatch(ctx context.Context, current api.CardDetail) error {
	if matches(ctx, current) {
		return nil
	}
	return stale(ctx, current)
}

// stale is a 412 if the request's If-Match is what failed, and otherwise a 409.
func stale(ctx context.Context, current api.CardDetail) *api.Problem {
	problem := api.Stale("card", current.Version)
	problem.Current = &current
	if !matches(ctx, current) {
		problem.Status, problem.Title = http.StatusPreconditionFailed, http.StatusText(http.StatusPreconditionFailed)
	}
	return problem
}

func matches(ctx context.Context, card api.CardDetail) bool {
	versions := parseIfMatch(api.IfMatch(ctx))
	return versions == nil || slices.Contains(versions, card.Version)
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
