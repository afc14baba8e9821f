package faults

import (
	"fmt"

	"example.com/laneway/internal/api"
)

// A cardCreation begins the card's history once it is settled.
type cardCreation struct {
	*creation

	state cardState
}

// newCard takes 0 for no parent.
func (c client) newCard(column, parent int64) cardCreation {
	key := c.newName()
	state := cardState{Version: 1, Title: key, Description: newDescription(key), Column: column, Parent: parent}
	body := JSON{"title": state.Title, "description": state.Description}
	if parent != 0 {
		body["parent_id"] = parent
	}
	return cardCreation{&creation{by: c, request: request{"create", fmt.Sprintf("POST /columns/%d/cards", column), body, key}}, state}
}

func (c cardCreation) settle(on *instance) int64 {
	id := c.creation.settle(on)
	if id != 0 {
		c.by.recordCard(id, c.request, c.last, always(func(s *cardState) { *s = c.state }))
	}
	return id
}

// A cardRequest comes with what the model expects of it.
type cardRequest struct {
	request

	card    int64
	rule    cardRule
	excuses []string
}

func (c client) sendCard(on *instance, req cardRequest) reply {
	rep := c.send(on, req.request)
	if req.kind != "" || rep.outcome != unknown { // a read with no answer tells nothing
		c.recordCard(req.card, req.request, rep, req.rule, req.excuses...)
	}
	return rep
}

func (c client) retryCard(on *instance, req cardRequest) reply {
	return c.retry(on, func(on *instance) reply { return c.sendCard(on, req) })
}

func (c client) recordCard(id int64, req request, rep reply, rule cardRule, excuses ...string) {
	c.cards.add(id, req, rep, cardStep(rule, rep.outcome, c.cardIn(rep), excuses))
}

func (c client) cardIn(rep reply) *cardState {
	switch rep.outcome {
	case done:
		return new(stateOf(decode[api.CardDetail](c, rep)))
	case unknown:
		return nil
	}
	if current := decode[api.Problem](c, rep).Current; current != nil {
		return new(stateOf(*current))
	}
	return nil
}

func readCard(id int64) cardRequest {
	return cardRequest{request{route: fmt.Sprintf("GET /cards/%d", id)}, id, always(func(*cardState) {}), nil}
}

func patch(kind string, id int64, body JSON, rule cardRule, excuses ...string) cardRequest {
	return cardRequest{request{kind: kind, route: fmt.Sprintf("PATCH /cards/%d", id), body: body}, id, rule, excuses}
}

func retitle(id int64, base cardState, title string) cardRequest {
	return patch("edit", id, JSON{"version": base.Version, "title": title}, retitled(base, title))
}

func merge(id int64, base cardState, seat int, text string) cardRequest {
	body := JSON{"version": base.Version, "merge": true, "description": base.withParagraph(seat, text)}
	return patch("merge", id, body, merged(base, seat, text))
}

func estimate(id int64, size float64) cardRequest {
	return patch("estimate", id, JSON{"estimate": size}, unlessArchived(always(func(s *cardState) { s.Estimate = size })))
}

// link takes 0 to unlink. The parent may be the one that is archived.
func link(id, parent int64) cardRequest {
	body := JSON{"parent_id": nil}
	if parent != 0 {
		body["parent_id"] = parent
	}
	return patch("link", id, body, unlessArchived(always(func(s *cardState) { s.Parent = parent })), "cycle", "too_deep", "archived")
}

// move takes 0 for the end of the column.
func move(id, column, after int64) cardRequest {
	body := JSON{"column_id": column}
	if after != 0 {
		body["after_id"] = after
	}
	return cardRequest{
		request{kind: "move", route: fmt.Sprintf("POST /cards/%d/move", id), body: body},
		id, unlessArchived(always(func(s *cardState) { s.Column = column })), []string{"wip_limit", "stale_anchor"},
	}
}

func setArchived(id int64, archived bool) cardRequest {
	verb := map[bool]string{true: "archive", false: "restore"}[archived]
	return cardRequest{
		request{kind: verb, route: fmt.Sprintf("POST /cards/%d/%s", id, verb)},
		id, always(func(s *cardState) { s.Archived = archived }), []string{"wip_limit"},
	}
}
