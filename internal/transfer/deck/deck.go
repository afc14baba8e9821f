// Package deck reads the JSON that Nextcloud Deck exports, of one board or of all that a user has.
package deck

import (
	"io"
	"strconv"

	"example.com/laneway/internal/transfer/draft"
	"example.com/laneway/internal/transfer/jsonfile"
	"example.com/laneway/internal/transfer/kanban"
)

// Read reads UTF-8 text to its end.
func Read(text io.Reader, choices draft.Choices) (*draft.Board, error) {
	embedded := jsonfile.NewEmbedded(text, "contentBase64")
	boards, warnings, err := decode(embedded)
	if err != nil {
		return nil, err
	}
	candidates := make([]draft.Candidate, len(boards))
	for i, b := range boards {
		candidates[i].Name = b.Title
		for _, s := range b.Stacks {
			candidates[i].Size += int64(len(s.Cards))
		}
	}
	chosen, offer, err := choices.Choose(candidates)
	if err != nil {
		return nil, err
	}
	c := converter{Builder: kanban.New(boards[chosen].Title, "", choices), embedded: embedded, names: map[string]string{}}
	c.Warnings = warnings
	c.NoteOffer(offer)
	if err := c.addBoard(boards[chosen]); err != nil {
		return nil, err
	}
	return c.Finish(), nil
}

type converter struct {
	*kanban.Builder

	embedded *jsonfile.Embedded
	names    map[string]string // by user id, which is all that a comment has
}

func (c *converter) addBoard(b board) error {
	c.learnNames(b)
	for _, l := range b.Labels {
		c.LabelIndex(l.Title, l.Color)
	}
	kanban.SortBy(b.Stacks, func(s stack) int64 { return s.ID })
	kanban.SortBy(b.Stacks, func(s stack) float64 { return s.Order })
	for _, s := range b.Stacks {
		list := kanban.List{ID: id(s.ID), Name: s.Title, Done: s.IsDone, Archived: !s.DeletedAt.IsZero(), ArchivedAt: s.DeletedAt.Time}
		if err := c.AddList(list); err != nil {
			return err
		}
	}
	for _, s := range b.Stacks {
		kanban.SortBy(s.Cards, func(source card) float64 { return source.Order })
		for _, source := range s.Cards {
			if !source.DeletedAt.IsZero() {
				c.Warn(source.Title, "Deleted cards were left out.")
			} else if err := c.AddCard(c.convert(source, s)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *converter) learnNames(b board) {
	learn := func(u user) {
		if u.Name != "" && u.Name != u.ID {
			c.names[u.ID] = u.Name
		}
	}
	learn(b.Owner)
	for _, share := range b.Shares {
		learn(share.Participant)
	}
	for _, s := range b.Stacks {
		for _, source := range s.Cards {
			learn(source.Owner)
			for _, assignment := range source.Assigned {
				learn(assignment.Participant)
			}
		}
	}
}

func (c *converter) person(userID string) draft.Person { return c.Person(c.names[userID], userID, "") }

func id(number int64) string { return strconv.FormatInt(number, 10) }

func (c *converter) convert(source card, in stack) kanban.Card {
	converted := kanban.Card{
		Card: draft.Card{Number: source.ID, Key: id(source.ID), Title: source.Title, Description: source.Description, CreatedAt: source.CreatedAt.Time},
		Past: kanban.Past{
			List: id(in.ID), Creator: c.person(source.Owner.ID), LastActivity: source.LastModified.Time,
			Archived: source.Archived, Finished: !source.Done.IsZero(), FinishedAt: source.Done.Time,
		},
		ID: id(source.ID), Start: source.Start.Time, Due: source.Due.Time,
	}
	for _, l := range source.Labels {
		converted.Labels = append(converted.Labels, c.LabelIndex(l.Title, l.Color))
	}
	for _, assignment := range source.Assigned {
		converted.Assignees = append(converted.Assignees, c.person(assignment.Participant.ID))
	}
	for _, m := range source.Comments {
		converted.Comments = append(converted.Comments, draft.Comment{Body: m.Message, By: c.person(m.ActorID), CreatedAt: m.CreatedAt.Time})
	}
	for _, other := range source.DependsOn {
		converted.Relations = append(converted.Relations, kanban.Relation{Kind: draft.BlockedBy, ID: id(other)})
	}
	for _, a := range source.Attachments {
		converted.Files = append(converted.Files, kanban.File{Attachment: draft.Attachment{
			Name: a.Name, By: c.person(a.CreatedBy), CreatedAt: a.CreatedAt.Time, Content: c.embedded.Content(a.Content),
		}})
	}
	if source.AttachmentCount > len(source.Attachments) {
		c.Warn(source.Title, "Some files that Deck counts are not in the export. Its newer versions include them.")
	}
	if source.CommentCount > len(source.Comments) {
		c.Warn(source.Title, "Some comments that Deck counts are not in the export. Its newer versions include them.")
	}
	return converted
}
