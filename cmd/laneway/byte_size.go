package main

import (
	"errors"

	"github.com/dustin/go-humanize"
)

// A byteSize is a flag such as 100MiB.
type byteSize int64

func (s *byteSize) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > 1<<53 {
		return errors.New("expected a size above zero, such as 100MiB")
	}
	*s = byteSize(size)
	return nil
}
