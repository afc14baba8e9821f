package api

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/postgres"
)

const maxKeyLength = 255

// Idempotent is embedded in the input of an operation that creates something, to give generated
// clients a parameter where a key matters most. Other writes take the header without it.
type Idempotent struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"For 24 hours, a repeat with this key gets the first reply"`
}

type keyHeader struct{}

// readKey passes the Idempotency-Key on to WithKey.
func (a *API) readKey(ctx huma.Context, next func(huma.Context)) {
	switch key := ctx.Header("Idempotency-Key"); {
	case key == "":
		next(ctx)
	case !utf8.ValidString(key) || utf8.RuneCountInString(key) > maxKeyLength:
		a.refuse(ctx, Invalid("An Idempotency-Key is text of at most 255 characters."))
	default:
		next(huma.WithValue(ctx, keyHeader{}, key))
	}
}

// WithKey has the request's write happen once, if it came with an Idempotency-Key. Two requests are the same if their
// inputs encode alike. Register calls it, except for an operation that Streams, whose input does not hold its body.
func WithKey(ctx context.Context, input any) context.Context {
	name, ok := ctx.Value(keyHeader{}).(string)
	if !ok {
		return ctx
	}
	hash := sha256.Sum256(fmt.Appendf(JSON(input), "%T", input))
	return postgres.WithKey(ctx, postgres.Key{User: UserID(ctx), Name: name, Operation: TraceOf(ctx).Operation, RequestHash: hash[:]})
}

// RefuseRepeatedSecret is for a write whose reply shows a secret once. That is stored only as a hash,
// so a repeat is told the id of what the first attempt made, to delete it.
func RefuseRepeatedSecret(ctx context.Context, noun string, id int64) error {
	if !postgres.Repeated(ctx) {
		return nil
	}
	problem := NewProblem(http.StatusConflict, "secret_not_repeated",
		"The "+noun+" was created, but its secret cannot be shown again. Delete it, and create another with a new key.")
	problem.ID = id
	return problem
}
