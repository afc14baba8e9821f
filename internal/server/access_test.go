package server_test

import "maps"

// rank orders callers. Each may do all that those before it may, except that an admin is on no board,
// and that only a visitor has a public link.
type rank int

const (
	anyone  rank = iota
	visitor      // holds a public link
	signedIn
	viewer
	commenter
	editor
	owner
	admin
)

var roleNames = map[rank]string{viewer: "viewer", commenter: "commenter", editor: "editor", owner: "owner"}

// access is who may call an operation, and a request that then succeeds.
// The words in braces stand for the ids of a world's things.
type access struct {
	needs   rank
	request string
	body    string
}

// A subject is the operations of one part of the product. Each has a file, access_SUBJECT_test.go.
type subject struct {
	rules map[string]access
	// notForGuests are refused to a guest whose role would allow them.
	notForGuests []string
	// keyless are writes that are safe to repeat without an Idempotency-Key.
	keyless []string
	// sessionOnly are writes that no API token may make, besides those of admins.
	sessionOnly []string
	// populate adds to a world the things that only these requests name.
	populate func(world)
	// before adds to a world what one operation needs, and would be in the way of others.
	before map[string]func(world)
}

// What all the subjects say together.
var (
	accessByOperation                  = map[string]access{}
	notForGuests, keyless, sessionOnly []string
	populators                         []func(world)
	beforeOperation                    = map[string]func(world){}
)

func addSubject(s subject) {
	maps.Copy(accessByOperation, s.rules)
	maps.Copy(beforeOperation, s.before)
	notForGuests = append(notForGuests, s.notForGuests...)
	keyless = append(keyless, s.keyless...)
	sessionOnly = append(sessionOnly, s.sessionOnly...)
	if s.populate != nil {
		populators = append(populators, s.populate)
	}
}

// readyFor returns the world as an operation needs it to succeed.
func (w world) readyFor(id string) world {
	if before := beforeOperation[id]; before != nil {
		before(w)
	}
	return w
}
