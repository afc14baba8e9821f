package webhook_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

func (r *receiver) paused() bool {
	r.w.t.Helper()
	return testkit.Value[bool](r.w.app.SQL, "SELECT paused FROM webhooks WHERE id = $1", r.ID)
}

// handOver lets a new owner act from now on, and returns the one who did so far.
func (w *world) handOver(name string) (former *testkit.Client) {
	former, w.owner = w.owner, w.owner.Add(w.board, w.app.User(name), "owner")
	return former
}

func (w *world) remove(member *testkit.Client) {
	w.owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", w.board.ID, member.ID), nil).OK()
}

func TestAWebhookPausesWhenItsOwnerCeasesToBeOne(t *testing.T) {
	for how, end := range map[string]func(*world, *testkit.Client){
		"removed": (*world).remove,
		"demoted": func(w *world, former *testkit.Client) { w.owner.Add(w.board, former, "editor") },
		"deactivated": func(w *world, former *testkit.Client) {
			w.app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", former.ID)
		},
	} {
		t.Run(how, func(t *testing.T) {
			w := start(t)
			theirs := w.hook(w.board, "theirs.test", accept)
			former := w.handOver("Second Owner")
			ours := w.hook(w.board, "ours.test", accept)

			end(w, former)
			testkit.Equal(t, "paused", []bool{theirs.paused(), ours.paused()}, []bool{true, false})
			listed := testkit.Call[webhook.WebhookList](w.owner, fmt.Sprintf("GET /boards/%d/webhooks", w.board.ID), nil).Webhooks
			why := "Owner, who answered for its address, stopped being an owner of the board."
			if how == "deactivated" {
				why = "Owner, who answered for its address, was deactivated."
			}
			testkit.Equal(t, "reasons", []string{listed[0].PauseReason, listed[1].PauseReason}, []string{why, ""})
			w.owner.NewCard(w.board.Todo, "meanwhile")
			ours.expect("the change", "card.created meanwhile by Second Owner")
			theirs.expect("the change")

			testkit.Equal(t, "resumed", testkit.Decode[webhook.Webhook](theirs.edit(JSON{"paused": false})), theirs.Webhook)
			w.owner.NewCard(w.board.Todo, "later")
			theirs.expect("resuming", "card.created later by Second Owner")
		})
	}
}

func TestAWebhookFollowsWhoeverGaveItsAddress(t *testing.T) {
	w := start(t)
	resumed, redirected := w.hook(w.board, "resumed.test", accept), w.hook(w.board, "old.test", accept)
	first := w.handOver("Second Owner")
	resumed.edit(JSON{"paused": true}).OK()
	resumed.edit(JSON{"paused": false, "url": resumed.URL}).OK()
	redirected.edit(JSON{"url": "http://new.test"}).OK()

	w.remove(first)
	testkit.Equal(t, "paused", []bool{resumed.paused(), redirected.paused()}, []bool{true, false})
	w.remove(w.handOver("Third Owner"))
	testkit.Equal(t, "paused", redirected.paused(), true)
}

func TestAWebhookThatEscapedPausingSendsNothing(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	w.remove(w.handOver("Second Owner"))
	w.app.SQL.Exec("UPDATE webhooks SET paused = false") // as if resumed while its owner was being removed

	w.owner.NewCard(w.board.Todo, "a")
	testkit.Eventually(t, "it is paused", r.paused)
	testkit.Equal(t, "requests", len(r.requests), 0)
}
