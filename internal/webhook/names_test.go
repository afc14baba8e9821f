package webhook_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

func changesOf(event webhook.WebhookEvent) map[string]webhook.EventChange {
	byField := map[string]webhook.EventChange{}
	for _, change := range event.Data.Changes {
		field := change.Field
		change.Field = ""
		byField[field] = change
	}
	return byField
}

func TestAnUpdateCarriesNamesAndOldValues(t *testing.T) {
	w := start(t)
	parent, label := w.owner.NewCard(w.board.Todo, "parent"), w.owner.NewLabel(w.board, "Bug")
	field := fmt.Sprint(testkit.Call[api.CustomField](w.owner, fmt.Sprintf("POST /boards/%d/fields", w.board.ID), JSON{"name": "Cost", "type": "number"}).ID)
	id := testkit.Call[api.CardDetail](w.owner, fmt.Sprintf("POST /columns/%d/cards", w.board.Todo), JSON{
		"title": "a", "estimate": 1.5, "due_date": "2027-03-12", "fields": JSON{field: 3}, "label_ids": []int64{label}, "assignee_ids": []int64{w.owner.ID},
	}).ID
	elsewhere := w.owner.NewCard(w.owner.NewBoard("Secret").Todo, "Secret").ID
	r := w.hook(w.board, "receiver.test", accept)
	release := w.holdCursors()

	w.owner.Edit(id, JSON{"version": 1, "title": "b", "description": "text", "estimate": 0, "due_date": nil, "blocked": true, "parent_id": parent.ID, "fields": JSON{field: 4}})
	w.owner.Do(fmt.Sprintf("DELETE /labels/%d", label), nil).OK()
	w.owner.Do(fmt.Sprintf("PUT /cards/%d/blockers/%d", id, elsewhere), nil).OK()
	release()

	events := r.events()
	testkit.Equal(t, "the edit", changesOf(events[0]), map[string]webhook.EventChange{
		"title": {From: "a", To: "b"}, "description": {}, "estimate": {From: 1.5, To: 0.0}, "due_date": {From: "2027-03-12"},
		"blocked": {From: false, To: true}, "parent_id": {To: parent.Key, ToID: &parent.ID}, "fields." + field: {FieldName: "Cost", From: 3.0, To: 4.0},
	})
	card := events[0].Data.Card
	testkit.Equal(t, "names", []any{card.Column.Name, card.Labels, card.Assignees, card.ParentKey, card.FieldNames}, []any{
		"To do", []webhook.EventTag{{ID: label, Name: "Bug"}}, []webhook.EventTag{{ID: w.owner.ID, Name: "Owner"}}, parent.Key, map[string]string{field: "Cost"},
	})
	testkit.Equal(t, "the label", changesOf(events[1]), map[string]webhook.EventChange{"label_ids": {From: "Bug", FromID: &label}})
	testkit.Equal(t, "a blocker on another board", changesOf(events[2])["blocked_by"], webhook.EventChange{ToID: &elsewhere})
}

func TestAnEventNamesTheTokenThatActed(t *testing.T) {
	w := start(t)
	token := testkit.Call[account.CreatedToken](w.owner, "POST /tokens", JSON{"name": "Release bot", "scope": "write"}).Secret
	script := w.app.Anonymous().With("Authorization", "Bearer "+token)
	r := w.hook(w.board, "receiver.test", accept)

	id := script.NewCard(w.board.Todo, "a").ID
	script.Edit(id, JSON{"estimate": 1})
	w.owner.Move(id, JSON{"column_id": w.board.Doing})
	testkit.Equal(t, "who", api.Map(r.events(), func(e webhook.WebhookEvent) string { return e.Data.Actor.Name + "/" + e.Data.Via }),
		[]string{"Owner/API token “Release bot”", "Owner/API token “Release bot”", "Owner/"})
}

func TestAWebhookGetsOnlyTheEventsThatItChose(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	for _, bad := range []JSON{{"events": []string{}}, {"events": []string{"card.eaten"}}, {"events": []string{"card.moved", "card.moved"}}, {"format": "irc"}} {
		r.edit(bad).Refused(http.StatusUnprocessableEntity, "invalid")
		bad["url"] = r.URL
		w.owner.Do(fmt.Sprintf("POST /boards/%d/webhooks", w.board.ID), bad).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	r.edit(JSON{"events": nil}).Refused(http.StatusUnprocessableEntity, "invalid")

	id := w.owner.NewCard(w.board.Todo, "before").ID
	r.edit(JSON{"events": []string{"card.moved", "card.deleted"}}).OK()
	testkit.Equal(t, "events after another edit", testkit.Decode[webhook.Webhook](r.edit(JSON{"paused": false})).Events, []string{"card.moved", "card.deleted"})
	w.owner.NewCard(w.board.Todo, "after")
	w.owner.Move(id, JSON{"column_id": w.board.Done})
	w.owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	w.owner.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).OK()
	r.expect("choosing", "card.created before by Owner", "card.moved before todo>done by Owner", "card.deleted before by Owner")
}
