package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// TokenHolder is the author of every comment that is made through the API.
const TokenHolder = "holder"

type Comment struct {
	ID, Issue            int
	Author, Body         string
	Deleted              bool
	CreatedAt, UpdatedAt time.Time
}

// AddComment comments as a person would, and returns the comment's id.
func (g *GitHub) AddComment(issue int, author, body string) (id int) {
	g.locked(func() { id = g.addComment(issue, author, body).ID })
	return id
}

func (g *GitHub) addComment(issue int, author, body string) *Comment {
	c := &Comment{ID: len(g.comments) + 1, Issue: issue, Author: author, Body: body, CreatedAt: g.now(), UpdatedAt: g.now()}
	g.comments, g.issues[issue-1].UpdatedAt = append(g.comments, c), g.now()
	return c
}

func (g *GitHub) EditComment(id int, change func(*Comment)) {
	g.locked(func() {
		g.comments[id-1].UpdatedAt = g.now()
		change(g.comments[id-1])
	})
}

// Comments leaves out deleted ones.
func (g *GitHub) Comments() (comments []Comment) {
	g.locked(func() { comments = g.liveComments() })
	return comments
}

func (g *GitHub) liveComments() (comments []Comment) {
	for _, c := range g.comments {
		if !c.Deleted {
			comments = append(comments, *c)
		}
	}
	return comments
}

func (g *GitHub) listComments(w http.ResponseWriter, r *http.Request) {
	answerPage(g, w, r, g.liveComments(), func(c Comment) time.Time { return c.UpdatedAt }, g.showComment)
}

func (g *GitHub) createComment(w http.ResponseWriter, r *http.Request) {
	if issue := g.find(w, r); issue != nil {
		if body, ok := commentBody(w, r); ok {
			answer(w, http.StatusCreated, g.showComment(*g.addComment(issue.Number, TokenHolder, body)))
		}
	}
}

func (g *GitHub) changeComment(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id"))
	switch {
	case !slices.ContainsFunc(g.liveComments(), func(c Comment) bool { return c.ID == id }):
		refuse(w, http.StatusNotFound, "Not Found")
	case r.Method == http.MethodDelete:
		g.comments[id-1].Deleted = true
		w.WriteHeader(http.StatusNoContent)
	default:
		if body, ok := commentBody(w, r); ok {
			g.comments[id-1].Body, g.comments[id-1].UpdatedAt = body, g.now()
			answer(w, http.StatusOK, g.showComment(*g.comments[id-1]))
		}
	}
}

func commentBody(w http.ResponseWriter, r *http.Request) (string, bool) {
	var sent struct {
		Body string `json:"body"`
	}
	if json.NewDecoder(r.Body).Decode(&sent) != nil || sent.Body == "" || utf8.RuneCountInString(sent.Body) > 65536 {
		refuse(w, http.StatusUnprocessableEntity, "Validation Failed")
		return "", false
	}
	return sent.Body, true
}

func (g *GitHub) showComment(c Comment) object {
	return object{
		"id": c.ID, "body": c.Body, "user": object{"login": c.Author}, "created_at": c.CreatedAt, "updated_at": c.UpdatedAt,
		"issue_url": fmt.Sprint(g.URL, "/repos/", g.name, "/issues/", c.Issue),
		"html_url":  fmt.Sprint(g.URL, "/", g.name, "/issues/", c.Issue, "#issuecomment-", c.ID),
	}
}
