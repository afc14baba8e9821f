// Package fakeplanka serves one board as Planka's API does, in version 1 or 2.
package fakeplanka

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	Username = "ann"
	Password = "planka password"
	APIKey   = "planka_key"

	token = "session.token"
)

type Planka struct {
	// Address is the board's, below a path as behind a proxy.
	Address string
	// Sessions counts those that are open.
	Sessions atomic.Int64
}

const (
	users = `"users": [{"id": "1", "name": "Ann Lee", "username": "ann", "email": "ann@example.com"}, {"id": "2", "name": "Bo", "username": null}]`
	// Rake's uploads: the second has gone from the disk.
	common = users + `, "labels": [{"id": "30", "name": "Garden", "color": "sunny-grass"}, {"id": "31", "name": null, "color": "berry-red"}],
		"cardLabels": [{"cardId": "21", "labelId": "30"}], "cardMemberships": [{"cardId": "21", "userId": "1"}]`
	boardV2 = `{"item": {"id": "7", "projectId": "6", "name": "Yard"}, "included": {` + common + `,
		"lists": [{"id": "12", "type": "closed", "name": "Over", "position": 3}, {"id": "10", "type": "active", "name": "To do", "position": 1},
			{"id": "11", "type": "active", "name": "Doing", "position": 2}, {"id": "13", "type": "archive", "name": null, "position": null},
			{"id": "14", "type": "trash", "name": null, "position": null}],
		"cards": [{"id": "21", "listId": "12", "name": "Rake", "description": null, "position": 1, "isClosed": true, "commentsTotal": 3,
			"dueDate": "2026-03-12T23:30:00.000Z", "stopwatch": {"startedAt": null, "total": 5400}, "creatorUserId": "1",
			"createdAt": "2026-03-01T09:00:00.000Z", "updatedAt": null, "listChangedAt": "2026-03-05T09:00:00.000Z"}],
		"taskLists": [{"id": "40", "cardId": "21", "name": "Steps", "position": 1}],
		"tasks": [{"id": "41", "taskListId": "40", "name": "Find *it*", "position": 1, "isCompleted": true}],
		"customFields": [], "customFieldValues": [{"cardId": "21", "customFieldGroupId": "60", "customFieldId": "61", "content": "North"}],
		"attachments": [
			{"id": "50", "cardId": "21", "type": "file", "name": "plan.txt", "data": {"url": "https://planka.invalid/attachments/50/download/plan.txt"}},
			{"id": "51", "cardId": "21", "type": "file", "name": "lost.txt", "data": {"url": "https://planka.invalid/attachments/51/download/lost.txt"}},
			{"id": "52", "cardId": "21", "type": "link", "name": "Shop", "data": {"url": "https://example.com/shop"}}]}}`
	boardV1 = `{"item": {"id": "7", "projectId": "6", "name": "Yard"}, "included": {` + common + `,
		"lists": [{"id": "10", "name": "To do", "position": 1}, {"id": "11", "name": "Doing", "position": 2}, {"id": "12", "name": "Done", "position": 3}],
		"cards": [{"id": "21", "listId": "12", "name": "Rake", "position": 1, "stopwatch": null, "createdAt": "2026-03-01T09:00:00.000Z"}],
		"tasks": [{"id": "41", "cardId": "21", "name": "Find it", "position": 1, "isCompleted": false}],
		"attachments": [{"id": "50", "cardId": "21", "name": "plan.txt", "url": "https://planka.invalid/attachments/50/download/plan.txt"}]}}`
)

// A record is an item of a list, which is newest first.
type record struct{ id, cardID, rest string }

func at(day int) string { return fmt.Sprintf(`"2026-03-%02dT09:00:00.000Z"`, day) }

func move(day int, from, to string) string {
	return fmt.Sprintf(`"type": "moveCard", "userId": "2", "createdAt": %s, "data": {"fromList": {"id": %q}, "toList": {"id": %q}}`, at(day), from, to)
}

func archived(day int) string {
	return fmt.Sprintf(`"name": "Old %d", "listId": "13", "prevListId": "10", "position": null, "createdAt": %s, "listChangedAt": %s`, day, at(1), at(day))
}

var (
	actions = []record{
		{"74", "24", move(9, "10", "13")}, {"73", "21", move(5, "11", "12")}, {"72", "21", move(3, "10", "11")},
		{"71", "21", `"type": "createCard", "userId": "1", "createdAt": ` + at(1) + `, "data": {"list": {"id": "10"}}`},
	}
	commentV1 = record{"75", "21", `"type": "commentCard", "userId": "2", "createdAt": ` + at(6) + `, "data": {"text": "Thanks"}`}
	comments  = []record{
		{"83", "21", `"userId": "2", "text": "Thanks, @[Ann Lee](1)", "createdAt": ` + at(6)},
		{"82", "21", `"userId": "1", "text": "Two", "createdAt": ` + at(4)}, {"81", "21", `"userId": "1", "text": "One", "createdAt": ` + at(2)},
	}
	archive = []record{{"24", "", archived(9)}, {"23", "", archived(8)}, {"22", "", archived(7)}}
)

func page(w http.ResponseWriter, all []record, cardID, before string) {
	const pageSize = 2
	var items []string
	for _, r := range all {
		if r.cardID == cardID && (before == "" || r.id < before) && len(items) < pageSize {
			items = append(items, fmt.Sprintf(`{"id": %q, "cardId": %q, %s}`, r.id, r.cardID, r.rest))
		}
	}
	fmt.Fprintf(w, `{"items": [%s], "included": {%s}}`, strings.Join(items, ","), users)
}

func Start(t testing.TB, version int) *Planka {
	p, routes := &Planka{}, http.NewServeMux()
	routes.HandleFunc("POST /api/access-tokens", func(w http.ResponseWriter, r *http.Request) {
		var login map[string]string
		if json.NewDecoder(r.Body).Decode(&login) != nil || login["emailOrUsername"] != Username || login["password"] != Password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		p.Sessions.Add(1)
		fmt.Fprintf(w, `{"item": %q}`, token)
	})
	private := func(route string, serve http.HandlerFunc) {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			header, want := "Authorization", "Bearer "+token
			if strings.HasPrefix(r.URL.Path, "/attachments/") {
				header, want = "Cookie", "accessToken="+token
			}
			if r.Header.Get(header) != want && (version == 1 || r.Header.Get("X-Api-Key") != APIKey) {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			serve(w, r)
		})
	}
	fixed := func(route, reply string) {
		private(route, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })
	}
	private("DELETE /api/access-tokens/me", func(w http.ResponseWriter, _ *http.Request) {
		p.Sessions.Add(-1)
		fmt.Fprintf(w, `{"item": %q}`, token)
	})
	fixed("GET /attachments/50/download/{name}", "the plan")
	fixed("GET /api/boards/7", map[int]string{1: boardV1, 2: boardV2}[version])
	private("GET /api/cards/{id}/actions", func(w http.ResponseWriter, r *http.Request) {
		all := actions
		if version == 1 && r.FormValue("withDetails") == "true" {
			all = slices.Concat([]record{commentV1}, actions)
		} else if version == 1 {
			all = []record{commentV1}
		}
		page(w, all, r.PathValue("id"), r.FormValue("beforeId"))
	})
	if version == 2 {
		fixed("GET /api/projects/6", `{"item": {"id": "6"}, "included": {"customFields": [{"id": "61", "name": "Bed"}]}}`)
		private("GET /api/cards/{id}/comments", func(w http.ResponseWriter, r *http.Request) {
			page(w, comments, r.PathValue("id"), r.FormValue("beforeId"))
		})
		private("GET /api/lists/13/cards", func(w http.ResponseWriter, r *http.Request) { page(w, archive, "", r.FormValue("before[id]")) })
	}

	server := httptest.NewServer(http.StripPrefix("/planka", routes))
	t.Cleanup(server.Close)
	p.Address = server.URL + "/planka/boards/7"
	return p
}
