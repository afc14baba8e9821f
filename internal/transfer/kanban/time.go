package kanban

import (
	"encoding/json"
	"strconv"
	"time"
)

// A Time is RFC 3339, or seconds since 1970. It is zero for each tool's way of saying none: null, "", 0 and the year 1.
type Time struct{ time.Time }

func (t *Time) UnmarshalJSON(data []byte) error {
	const year10000 = 253_402_300_800
	if seconds, err := strconv.ParseInt(string(data), 10, 64); err == nil && seconds < year10000 {
		if seconds > 0 {
			t.Time = time.Unix(seconds, 0).UTC()
		}
		return nil
	} else if string(data) == `""` {
		return nil
	}
	err := json.Unmarshal(data, &t.Time)
	if t.Year() <= 1 {
		t.Time = time.Time{}
	}
	return err
}

func Latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func Earliest(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}
