package tracker

import (
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
)

// EventsRoute is where a repository's webhook calls. It is not part of the documented API, since only providers call it.
const EventsRoute = "POST " + api.Prefix + "/boards/{id}/tracker/events"

const maxEventBytes = 2 << 20

// ServeEvents only asks for a poll, and never reads what an event says. So events
// that repeat, come out of order or overtake a reply can do no harm.
func (t *Trackers) ServeEvents(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(10 * time.Second)) // GitHub waits no longer
	r.Body = http.MaxBytesReader(w, r.Body, maxEventBytes)
	boardID, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // there is no board 0

	secret, err := t.db.TrackerWebhookSecret(r.Context(), boardID)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && !signed(r, secret) {
		api.WriteProblem(w, api.NewProblem(http.StatusForbidden, "bad_signature", "The event is not signed with the secret of a connected board."))
		return
	}
	if err != nil || t.db.TrackerRequestPoll(r.Context(), boardID) != nil {
		api.WriteProblem(w, api.Busy("The database is busy or out of reach."))
		return
	}
	w.WriteHeader(http.StatusAccepted)
}

// signed checks GitHub's header, which Gitea and Forgejo send too.
func signed(r *http.Request, secret string) bool {
	r.Header.Del(github.SHA1SignatureHeader) // or it would be accepted in place of the SHA-256 signature
	_, err := github.ValidatePayload(r, []byte(secret))
	return err == nil
}
