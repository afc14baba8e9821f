package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
)

type ifMatchKey struct{}

// IfMatch is the request's If-Match header, for an operation whose Doc is Conditional.
func IfMatch(ctx context.Context) string {
	header, _ := ctx.Value(ifMatchKey{}).(string)
	return header
}

// checkIfMatch sees that no If-Match is ignored. Where there is no ETag, only "*" matches.
func (a *API) checkIfMatch(doc Doc) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		switch header := ctx.Header("If-Match"); {
		case header == "" || header == "*":
			next(ctx)
		case doc.Conditional:
			next(huma.WithValue(ctx, ifMatchKey{}, header))
		default:
			a.refuse(ctx, NewProblem(http.StatusPreconditionFailed, "stale_version",
				"This operation has no ETag that If-Match could match. Only a card has one."))
		}
	}
}
