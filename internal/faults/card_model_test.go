package faults

import (
	"fmt"
	"slices"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// A cardState is what the model knows of a card.
type cardState struct {
	Version     int64   `json:"version"`
	Title       string  `json:"title"`
	Description string  `json:"description"`
	Column      int64   `json:"column"`
	Parent      int64   `json:"parent"`
	Estimate    float64 `json:"estimate"`
	Archived    bool    `json:"archived"`
}

func stateOf(card api.CardDetail) cardState {
	s := cardState{Version: card.Version, Title: card.Title, Description: card.Description, Column: card.ColumnID, Archived: card.ArchivedAt != nil}
	if card.ParentID != nil {
		s.Parent = *card.ParentID
	}
	if card.Estimate != nil {
		s.Estimate = *card.Estimate
	}
	return s
}

// A cardRule is what a request should do to a card that nobody else is changing. It returns the outcome.
type cardRule func(s *cardState) string

func unlessArchived(rule cardRule) cardRule {
	return func(s *cardState) string {
		if s.Archived {
			return "archived"
		}
		return rule(s)
	}
}

func always(change func(*cardState)) cardRule {
	return func(s *cardState) string {
		change(s)
		return done
	}
}

func retitled(base cardState, title string) cardRule {
	return unlessArchived(func(s *cardState) string {
		if s.Version != base.Version {
			return "stale_version"
		}
		s.Title, s.Version = title, s.Version+1
		return done
	})
}

// merged changes one seat's paragraph. Only that writer's own earlier saves can clash with it.
func merged(base cardState, seat int, text string) cardRule {
	return unlessArchived(func(s *cardState) string {
		switch s.paragraph(seat) {
		case text:
		case base.paragraph(seat):
			s.Description, s.Version = s.withParagraph(seat, text), s.Version+1
		default:
			return "clash"
		}
		return done
	})
}

// newDescription is the card's key, and then a heading and a paragraph for each seat.
func newDescription(key string) string {
	blocks := []string{key}
	for seat := range writerCount {
		blocks = append(blocks, fmt.Sprint("## Seat ", seat), fmt.Sprint("empty", seat))
	}
	return strings.Join(blocks, "\n\n")
}

func (s cardState) paragraph(seat int) string {
	_, after, _ := strings.Cut(s.Description, fmt.Sprintf("## Seat %d\n\n", seat))
	text, _, _ := strings.Cut(after, "\n")
	return text
}

func (s cardState) withParagraph(seat int, text string) string {
	return strings.Replace(s.Description, s.paragraph(seat), text, 1)
}

// cardStep holds a reply to a rule. shown is the card in the reply, if it has one.
// Excuses are refusals that depend on other cards, and so are taken on trust, as long as they change nothing.
func cardStep(rule cardRule, outcome string, shown *cardState, excuses []string) step[cardState] {
	return func(s cardState) []cardState {
		if slices.Contains(excuses, outcome) {
			return []cardState{s}
		}
		expected := rule(&s)
		return onlyIf(outcome == unknown || outcome == expected && (shown == nil || *shown == s), s)
	}
}

func (r *run) cardHistories() []string {
	read := func() map[int64]cardState {
		return testkit.Value[map[int64]cardState](r.db.SQL, `
			SELECT jsonb_object_agg(id, jsonb_build_object(
				'version', version, 'title', title, 'description', description, 'parent', parent_id, 'estimate', estimate,
				'archived', archived_at IS NOT NULL,
				'column', (SELECT column_id FROM memberships WHERE card_id = c.id ORDER BY id DESC LIMIT 1)))
			FROM cards c WHERE description <> ''`)
	}
	return r.cards.check(r, "card", read, func(state, stored cardState) bool { return state == stored })
}
