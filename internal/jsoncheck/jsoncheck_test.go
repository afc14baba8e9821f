package jsoncheck

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func FuzzText(f *testing.F) {
	for _, seed := range []string{`"\ud83d"`, `"\ud83d\ude00"`, `"\ude00\ud83d"`, `"\\ud83d"`, `"\\\ud83d\n"`, `"\ud83d\u0041"`, `"\`, `"\ud8`, `{"a":[1,"b"],2`, "\"\xff\""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		refusal := Text(data)
		if path := Locate(data, 3); path != "" && refusal == nil {
			t.Fatalf("%q is taken, but is blamed at %s", data, path)
		}
		var text string
		if json.Unmarshal(data, &text) != nil || bytes.Contains(data, []byte("\ufffd")) || bytes.Contains(bytes.ToLower(data), []byte("fffd")) {
			return
		}
		if replaced := strings.Contains(text, "\ufffd"); replaced != (refusal != nil) {
			t.Fatalf("%q reads as %q, and the check says %v", data, text, refusal)
		}
	})
}

func FuzzEveryFloatIsTaken(f *testing.F) {
	for _, seed := range []float64{0, math.Copysign(0, -1), -1.5, 1e21, 1 << 60, math.MaxFloat64, math.SmallestNonzeroFloat64} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value float64) {
		if data, err := json.Marshal(value); err == nil && Numbers(data) != nil {
			t.Fatalf("%s is refused", data)
		}
	})
}
