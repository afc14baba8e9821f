package card

import (
	"context"
	"slices"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// A Reaction is one emoji on a comment, with everyone who gave it.
type Reaction struct {
	Emoji  api.Emoji `json:"emoji"`
	People []Reactor `json:"people" doc:"Earliest first"`
}

type Reactor struct {
	ID   *int64 `json:"id" doc:"Null for an imported reaction by someone with no account"`
	Name string `json:"name" example:"Release Manager"`
}

type reactionInput struct {
	api.PathID

	Emoji api.Emoji `path:"emoji"`
}

func (h handlers) registerReactions(to *api.API) {
	api.Register(to, "PUT /comments/{id}/reactions/{emoji}", api.Doc{
		ID: "addReaction", Tag: commentTag, Summary: "React to a comment",
	}, h.setReaction(true))
	api.Register(to, "DELETE /comments/{id}/reactions/{emoji}", api.Doc{
		ID: "removeReaction", Tag: commentTag, Summary: "Take back a reaction",
	}, h.setReaction(false))
}

func (h handlers) setReaction(given bool) api.Handler[reactionInput, api.Reply[Comment]] {
	return func(ctx context.Context, in *reactionInput) (*api.Reply[Comment], error) {
		set := func(ctx context.Context, q *dbgen.Queries) error {
			return q.ReactionSet(ctx, dbgen.ReactionSetParams{Actor: api.UserID(ctx), CommentID: in.ID, Emoji: string(in.Emoji), Given: given})
		}
		return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "comments", in.ID), postgres.Then(set, in.ID, readComment)))
	}
}

// addReactions fills in the comments' reactions.
func addReactions(ctx context.Context, q *dbgen.Queries, comments []Comment) error {
	rows, err := q.ReactionList(ctx, api.Map(comments, func(c Comment) int64 { return c.ID }))
	byComment := map[int64][]Reaction{}
	for _, row := range rows {
		reactions := byComment[row.CommentID]
		i := slices.IndexFunc(reactions, func(r Reaction) bool { return string(r.Emoji) == row.Emoji })
		if i < 0 {
			i, reactions = len(reactions), append(reactions, Reaction{Emoji: api.Emoji(row.Emoji)})
		}
		reactions[i].People = append(reactions[i].People, Reactor{ID: row.UserID, Name: row.Name})
		byComment[row.CommentID] = reactions
	}
	for i, comment := range comments {
		comments[i].Reactions = append([]Reaction{}, byComment[comment.ID]...)
	}
	return err
}
