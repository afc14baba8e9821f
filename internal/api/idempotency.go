package api

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// Idempotent is embedded in the input of an operation that creates something.
type Idempotent struct {
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"For 24 hours, a repeat with this key gets the first reply"`
}

func (i Idempotent) key() string { return i.IdempotencyKey }

var errKeyReused = NewProblem(http.StatusUnprocessableEntity, "idempotency_key_reused",
	"This Idempotency-Key was already used for a different request.")

// Once wraps create so that a repeat of the same input returns the first result. The key is
// stored by the transaction that creates, so there is never one without the other.
func Once[T any](in interface{ key() string }, create postgres.Func[T]) postgres.Func[T] {
	if in.key() == "" {
		return create
	}
	return func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		hash := sha256.Sum256(fmt.Appendf(JSON(in), "%T", in))
		user, key := UserID(ctx), in.key()

		claimed, err := q.IdempotencyClaim(ctx, dbgen.IdempotencyClaimParams{UserID: user, Key: key, RequestHash: hash[:]})
		if err != nil {
			return result, err
		}
		if claimed == 0 {
			first, err := q.IdempotencyGet(ctx, dbgen.IdempotencyGetParams{UserID: user, Key: key})
			if err != nil {
				return result, err
			}
			if !bytes.Equal(first.RequestHash, hash[:]) {
				return result, errKeyReused
			}
			err = json.Unmarshal(first.Reply, &result)
			return result, err
		}

		if result, err = create(ctx, q); err != nil {
			return result, err
		}
		return result, q.IdempotencySetReply(ctx, dbgen.IdempotencySetReplyParams{UserID: user, Key: key, Reply: JSON(result)})
	}
}
