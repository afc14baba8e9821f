package faults

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/anishathalye/porcupine"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// A history is every request about each subject, a card or a canvas, for porcupine to put in an order
// that explains all the answers. One with an unknown outcome never ends: it may take effect at any later
// time or, by coming last, not at all. Each of those doubles the search, so rounds take new subjects.
type history[S comparable] struct {
	mu       sync.Mutex
	subjects map[int64]*subject[S]
}

type subject[S comparable] struct {
	operations []porcupine.Operation
	checked    int // how many of them the verdict is for
	stored     S   // what the database held then
	verdict    porcupine.CheckResult
}

// A step gives the states that an operation can leave, or none if its answer rules this one out.
type step[S any] func(before S) []S

const never = time.Duration(math.MaxInt64)

// end is the latest time at which the request can have taken effect.
func (rep reply) end() time.Duration {
	if rep.outcome == unknown {
		return never
	}
	return rep.answered
}

func (h *history[S]) add(id int64, req request, rep reply, next step[S]) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.subjects == nil {
		h.subjects = map[int64]*subject[S]{}
	}
	if h.subjects[id] == nil {
		h.subjects[id] = &subject[S]{}
	}
	h.subjects[id].add(fmt.Sprintf("%s %v: %s %s", req.route, req.body, rep.outcome, rep.body), rep, next)
}

func (h *history[S]) knows(id int64) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.subjects[id] != nil
}

func (s *subject[S]) add(description string, rep reply, next step[S]) {
	s.operations = append(s.operations, porcupine.Operation{Input: next, Output: description, Call: int64(rep.sent), Return: int64(rep.end())})
}

// check ends each history with a read of the database, so an acknowledged write that is gone has no explanation.
// shows says whether a state agrees with what is stored.
func (h *history[S]) check(r *run, noun string, read func() map[int64]S, shows func(state, stored S) bool) (findings []string) {
	reading := reply{outcome: done, sent: r.now()}
	all := read()
	reading.answered = r.now()

	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range slices.Sorted(maps.Keys(h.subjects)) {
		s, stored := h.subjects[id], all[id]
		if s.checked < len(s.operations) || s.stored != stored {
			s.add(fmt.Sprintf("the database holds %+v", stored), reading, func(state S) []S { return onlyIf(shows(state, stored), state) })
			s.checked, s.stored = len(s.operations), stored
			s.judge(r, fmt.Sprintf("%s-%d", noun, id))
		}
		if s.verdict != porcupine.Ok {
			findings = append(findings, fmt.Sprintf("porcupine finds no order for the requests about %s %d: %s", noun, id, s.verdict))
		}
	}
	return findings
}

// judge draws a history that fails, as a page among the test's artifacts.
func (s *subject[S]) judge(r *run, name string) {
	model := (&porcupine.NondeterministicModel{
		Init: func() []any { return []any{*new(S)} },
		Step: func(state, next, _ any) []any {
			return api.Map(next.(step[S])(state.(S)), func(after S) any { return after })
		},
		DescribeOperation: func(_, description any) string { return description.(string) },
	}).ToModel()
	var info porcupine.LinearizationInfo
	if s.verdict, info = porcupine.CheckOperationsVerbose(model, s.operations, patience); s.verdict != porcupine.Ok {
		testkit.Check(r.t, porcupine.VisualizePath(model, info, filepath.Join(r.t.ArtifactDir(), name+".html")))
	}
}

func onlyIf[S any](possible bool, state S) []S {
	if !possible {
		return nil
	}
	return []S{state}
}
