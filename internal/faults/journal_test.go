package faults

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A journal counts what happened, and keeps what should not have. Any goroutine may write in it.
type journal struct {
	mu         sync.Mutex
	counts     map[string]int
	complaints []string
}

func (j *journal) note(event string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.counts == nil {
		j.counts = map[string]int{}
	}
	j.counts[event]++
}

func (j *journal) count(event string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.counts[event]
}

func (j *journal) complain(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.complaints = append(j.complaints, fmt.Sprintf(format, args...))
}

func (j *journal) findings() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.complaints)
}

func (j *journal) summary() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	var text strings.Builder
	for _, event := range slices.Sorted(maps.Keys(j.counts)) {
		fmt.Fprintf(&text, "\n%7d  %s", j.counts[event], event)
	}
	return text.String()
}
