package api

import (
	"encoding/json"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// Clearable is a PATCH field that tells null, which clears, from absent, which leaves alone.
// Tag it omitzero, and it stays absent when the patch is encoded again for SQL.
type Clearable[T any] struct {
	Sent  bool
	Value *T
}

func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Sent = true
	return json.Unmarshal(data, &c.Value)
}

func (c Clearable[T]) MarshalJSON() ([]byte, error) { return json.Marshal(c.Value) }

func (c Clearable[T]) IsZero() bool { return !c.Sent }

func (c Clearable[T]) Schema(registry huma.Registry) *huma.Schema {
	schema := *registry.Schema(reflect.TypeFor[T](), true, "")
	schema.Nullable = true
	return &schema
}
