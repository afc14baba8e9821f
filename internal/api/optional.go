package api

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// Optional is a PATCH field that may be absent but cannot be cleared. A pointer would
// take null for absent, and answer 200 without doing what was asked. Tag it omitzero.
type Optional[T any] struct{ Value *T }

func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return errors.New("a field that cannot be cleared is null")
	}
	return json.Unmarshal(data, &o.Value)
}

func (o Optional[T]) MarshalJSON() ([]byte, error) { return json.Marshal(o.Value) }

func (o Optional[T]) Schema(registry huma.Registry) *huma.Schema {
	return new(*registry.Schema(reflect.TypeFor[T](), true, ""))
}

// OrNull turns the zero that stands for "none" in a query or a file into null.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return new(value)
}
