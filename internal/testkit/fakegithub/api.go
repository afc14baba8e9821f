package fakegithub

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

type object = map[string]any

func (g *GitHub) routes() http.Handler {
	mux := http.NewServeMux()
	for route, handle := range map[string]http.HandlerFunc{
		"GET ": g.getRepository, "GET /issues": g.list, "POST /issues": g.create,
		"GET /issues/{number}": g.get, "PATCH /issues/{number}": g.update,
		"GET /issues/comments": g.listComments, "POST /issues/{number}/comments": g.createComment,
		"PATCH /issues/comments/{id}": g.changeComment, "DELETE /issues/comments/{id}": g.changeComment,
		"GET /pulls": g.listPulls, "GET /git/matching-refs/heads/": g.listBranches,
	} {
		method, path, _ := strings.Cut(route, " ")
		mux.HandleFunc(fmt.Sprintf("%s /repositories/%d%s", method, repositoryID, path), handle)
		mux.HandleFunc(method+" /repos/{owner}/{name}"+path, g.byName(handle))
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token := tokenOf(r); token != Token && token != TriageToken {
			refuse(w, http.StatusUnauthorized, "Bad credentials")
			return
		}
		if status := g.versions[r.Header.Get("X-Github-Api-Version")]; status != 0 {
			refuse(w, status, http.StatusText(status))
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func tokenOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (g *GitHub) byName(handle http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch name := r.PathValue("owner") + "/" + r.PathValue("name"); name {
		case g.name:
			handle(w, r)
		case Repository: // its name before a renaming
			if g.usurper != nil {
				g.usurper.ServeHTTP(w, r)
				return
			}
			redirect(w, r, fmt.Sprint(g.URL, "/repositories/", repositoryID, strings.TrimPrefix(r.RequestURI, "/repos/"+name)))
		default:
			refuse(w, http.StatusNotFound, "Not Found")
		}
	}
}

func redirect(w http.ResponseWriter, r *http.Request, to string) {
	w.Header().Set("Location", to)
	if r.Method == http.MethodGet {
		refuse(w, http.StatusMovedPermanently, "Moved Permanently")
	} else {
		refuse(w, http.StatusTemporaryRedirect, "Moved Permanently")
	}
}

func (g *GitHub) getRepository(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, object{"id": repositoryID, "full_name": g.name, "has_issues": true})
}

func (g *GitHub) list(w http.ResponseWriter, r *http.Request) {
	answerPage(g, w, r, g.listed(r), issueUpdatedAt, g.show)
}

func (g *GitHub) listed(r *http.Request) []*Issue {
	state := cmp.Or(r.URL.Query().Get("state"), "open")
	return slices.DeleteFunc(slices.Clone(g.issues), func(i *Issue) bool { return i.Gone != 0 || state != "all" && state != i.state() })
}

func issueUpdatedAt(i *Issue) time.Time { return i.UpdatedAt }

// answerPage takes a list in order of creation.
func answerPage[T any](g *GitHub, w http.ResponseWriter, r *http.Request, listed []T, updatedAt func(T) time.Time, show func(T) object) {
	query := r.URL.Query()
	if query.Get("sort") == "updated" {
		slices.SortStableFunc(listed, func(a, b T) int { return updatedAt(a).Compare(updatedAt(b)) })
	}
	if query.Get("direction") != "asc" {
		slices.Reverse(listed)
	}

	// Later pages are found by a parameter that only the Link header reveals.
	size, _ := strconv.Atoi(query.Get("per_page"))
	start, _ := strconv.Atoi(query.Get("after"))
	end := min(start+min(cmp.Or(size, 30), 100), len(listed))
	if end < len(listed) {
		query.Set("after", strconv.Itoa(end))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, g.URL, r.URL.Path, query.Encode()))
	}
	shown := []object{}
	for _, item := range listed[min(start, end):end] {
		shown = append(shown, show(item))
	}
	answerIfChanged(w, r, shown)
}

func answerIfChanged(w http.ResponseWriter, r *http.Request, shown []object) {
	etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(fmt.Append(nil, shown)))
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	answer(w, http.StatusOK, shown)
}

func (g *GitHub) find(w http.ResponseWriter, r *http.Request) *Issue {
	number, _ := strconv.Atoi(r.PathValue("number"))
	if number < 1 || number > len(g.issues) {
		refuse(w, http.StatusNotFound, "Not Found")
		return nil
	}
	switch issue := g.issues[number-1]; issue.Gone {
	case 0:
		return issue
	case http.StatusMovedPermanently:
		redirect(w, r, g.URL+"/repos/acme/elsewhere/issues/1")
	default:
		refuse(w, issue.Gone, http.StatusText(issue.Gone))
	}
	return nil
}

func (g *GitHub) get(w http.ResponseWriter, r *http.Request) {
	if issue := g.find(w, r); issue != nil {
		answer(w, http.StatusOK, g.show(issue))
	}
}

func (g *GitHub) create(w http.ResponseWriter, r *http.Request) {
	if issue, ok := changed(w, r, Issue{}); ok {
		issue.Closed = false
		answer(w, http.StatusCreated, g.show(g.add(issue)))
	}
}

func (g *GitHub) update(w http.ResponseWriter, r *http.Request) {
	issue := g.find(w, r)
	if issue == nil {
		return
	}
	if next, ok := changed(w, r, *issue); ok {
		*issue = next
		issue.UpdatedAt = g.now()
		answer(w, http.StatusOK, g.show(issue))
	}
}

// changed applies a request's body, or refuses it.
func changed(w http.ResponseWriter, r *http.Request, issue Issue) (Issue, bool) {
	change := struct {
		Title  *string   `json:"title"`
		Body   *string   `json:"body"`
		State  string    `json:"state"`
		Reason string    `json:"state_reason"`
		Labels *[]string `json:"labels"`
	}{Title: &issue.Title, Body: &issue.Body}
	err := json.NewDecoder(r.Body).Decode(&change)
	issue.Title = strings.TrimSpace(issue.Title)
	if err != nil || issue.Title == "" || utf8.RuneCountInString(issue.Title) > 256 || utf8.RuneCountInString(issue.Body) > 65536 {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return issue, false
	}
	if change.Labels != nil && slices.ContainsFunc(*change.Labels, onlyEmoji) {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return issue, false
	}
	if change.State != "" && change.State != issue.state() {
		issue.Closed, issue.Reason = change.State == "closed", change.Reason
	}
	if change.Labels != nil && tokenOf(r) == Token {
		issue.Labels = *change.Labels
	}
	return issue, true
}

func onlyEmoji(label string) bool {
	return !strings.ContainsFunc(label, func(r rune) bool { return r < '\u2000' || unicode.IsLetter(r) })
}

func (i *Issue) state() string {
	if i.Closed {
		return "closed"
	}
	return "open"
}

func (g *GitHub) show(issue *Issue) object {
	labels := []object{}
	for _, name := range issue.Labels {
		labels = append(labels, object{"name": name, "color": "d73a4a"})
	}
	shown := object{
		"id": 1<<32 + issue.Number, "number": issue.Number, "title": issue.Title, "body": nil, "user": nil,
		"state": issue.state(), "labels": labels, "created_at": issue.CreatedAt, "updated_at": issue.UpdatedAt,
		"html_url": fmt.Sprint(g.URL, "/", g.name, "/issues/", issue.Number),
	}
	if issue.Body != "" {
		shown["body"] = strings.Replace(issue.Body, "\n", "\r\n", 1)
	}
	if issue.Closed {
		shown["closed_at"], shown["state_reason"] = issue.UpdatedAt, cmp.Or(issue.Reason, "completed")
	}
	if issue.PullRequest {
		shown["pull_request"] = object{}
	}
	return shown
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"message": message})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) //nolint:errchkjson // if this fails, the client has gone
}
