package api

import (
	"context"
	"crypto/sha256"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/limit"
)

var ErrBadLink = NewProblem(http.StatusForbidden, "invalid_public_link", "This link is mistyped, or its board is no longer shared.")

// A LinkHash stands for the secret of a public link, which is never logged or stored as it is.
type LinkHash [sha256.Size]byte

func HashLink(secret string) LinkHash { return sha256.Sum256([]byte(secret)) }

type linkKey struct{}

// LinkOf is the link that a visitor presented. It has not been checked.
func LinkOf(ctx context.Context) LinkHash {
	link, _ := ctx.Value(linkKey{}).(LinkHash)
	return link
}

// admitVisitor counts all visitors as one client, so that no crowd of them can take what members need.
func (a *API) admitVisitor(ctx huma.Context, next func(huma.Context)) {
	ctx.SetHeader("X-Robots-Tag", "noindex")
	place := admittedOf(ctx.Context()).admission.visitors.Claim(limit.Anonymous(ctx.RemoteAddr()))
	if err := place.Grow(1); err != nil {
		a.refuse(ctx, overloadProblem(err))
		return
	}
	defer place.Release()
	if visiting, admitted := identify(ctx.Context(), limit.Visitors()); admitted {
		link := HashLink(BearerToken(ctx.Header("Authorization")))
		next(huma.WithContext(ctx, context.WithValue(visiting, linkKey{}, link)))
	}
}
