package api

import "encoding/json"

// PathID is the input of an operation on one thing, or part of it.
type PathID struct {
	ID int64 `path:"id" example:"1"`
}

// Anchor says where something goes by naming a neighbour, which stays meaningful while
// others reorder the list, as an index would not.
type Anchor struct {
	BeforeID *int64 `json:"before_id,omitempty" doc:"Go just before this one. With neither anchor, go to the end."`
	AfterID  *int64 `json:"after_id,omitempty" doc:"Go just after this one"`
}

// JSON encodes a patch, filter or cursor. Those are plain structs, which cannot fail to encode.
func JSON(value any) []byte {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
