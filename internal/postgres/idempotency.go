package postgres

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

// ErrKeyReused means that a Key's name belongs to a different request.
var ErrKeyReused = errors.New("the idempotency key belongs to a different request")

// A Key makes a request's write happen once. It is inserted with the write's reply, as the last
// statement of its transaction. So a repeat runs too, is rolled back by the key's unique index if
// by nothing earlier, and only then looks the first reply up. A first attempt pays no round trip,
// and reads nothing that could make serializable transactions conflict.
type Key struct {
	User        int64
	Name        string
	Operation   string
	RequestHash []byte

	spent, repeated bool
}

type keyInContext struct{}

// WithKey gives the key to the first write to commit under the context.
func WithKey(ctx context.Context, key Key) context.Context {
	return context.WithValue(ctx, keyInContext{}, &key)
}

// Repeated reports that the context's write was not made now: it was answered with an earlier attempt's reply.
func Repeated(ctx context.Context) bool {
	key, ok := ctx.Value(keyInContext{}).(*Key)
	return ok && key.repeated
}

func unspentKey(ctx context.Context) *Key {
	if key, ok := ctx.Value(keyInContext{}).(*Key); ok && !key.spent {
		return key
	}
	return nil
}

// Reply is the step that names a write's result, for a Key to store as JSON and for a repeat to fill in.
// The result must hold no secret.
func Reply[T any](result *T) Step { return reply{result, func() { *result = *new(T) }} }

type reply struct {
	result any
	clear  func()
}

func (reply) run(context.Context, *pipeline) error { return nil }

func replyAmong(steps []Step) reply {
	for _, step := range steps {
		if r, ok := step.(reply); ok {
			return r
		}
	}
	return reply{new(struct{}), func() {}}
}

// storeReplies queues the keys' inserts, to be sent with the commit.
func storeReplies(ctx context.Context, tx *pipeline, batch []*write) error {
	for _, w := range batch {
		if w.key != nil {
			if err := w.key.store(ctx, dbgen.New(recorder{tx}), replyAmong(w.steps).result); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *Key) store(ctx context.Context, q *dbgen.Queries, result any) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return q.IdempotencyStore(ctx, dbgen.IdempotencyStoreParams{
		UserID: k.User, Key: k.Name, Operation: k.Operation, RequestHash: k.RequestHash, Reply: encoded,
	})
}

// settle returns a write's final outcome. If an earlier attempt with this key committed, its reply replaces any
// refusal.
func (k *Key) settle(ctx context.Context, q *dbgen.Queries, steps []Step, outcome error) error {
	if outcome != nil && !isTransient(outcome) {
		if err := k.recall(ctx, q, steps); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
	}
	k.spent = outcome == nil
	return outcome
}

// recall fills in the reply that the first attempt stored, or returns pgx.ErrNoRows.
func (k *Key) recall(ctx context.Context, q *dbgen.Queries, steps []Step) error {
	first, err := q.IdempotencyGet(ctx, dbgen.IdempotencyGetParams{
		UserID: k.User, Key: k.Name, Operation: k.Operation, RequestHash: k.RequestHash,
	})
	if err != nil {
		return err
	}
	if !first.SameRequest {
		return ErrKeyReused
	}
	k.spent, k.repeated = true, true
	r := replyAmong(steps)
	r.clear() // of what the attempt that was rolled back left in it
	return json.Unmarshal(first.Reply, r.result)
}
