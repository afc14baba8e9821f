package card

import (
	"context"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

const treeTag = "Card trees"

// Child has text only for a reader who is on the child's board.
type Child struct {
	ID          int64        `json:"id" example:"8"`
	Share       float64      `json:"share" example:"34" doc:"Out of 100. A fraction for an untouched child among more than ten."`
	SharePinned bool         `json:"share_pinned" doc:"Someone set the share"`
	Counted     bool         `json:"counted" doc:"False if it is dropped, or was archived unfinished"`
	Progress    int16        `json:"progress" doc:"0 if it is not counted"`
	Card        *LocatedCard `json:"card,omitempty" doc:"Absent if it is on a board that the caller cannot see"`
}

type ChildPage struct {
	Children           []Child `json:"children"`
	NextCursor         *string `json:"next_cursor"`
	OverdueDescendants int64   `json:"overdue_descendants" doc:"At any depth and on any board, each by its own board's time zone"`
}

type childKey struct{ After int64 }

type ChildPath struct {
	api.PathID

	ChildID int64 `path:"child_id" example:"8"`
}

type ChildPatch struct {
	Share *int32 `json:"share" minimum:"0" maximum:"100" example:"50" doc:"Null returns it to the even split"`
}

type shareInput struct {
	ChildPath

	Body ChildPatch
}

func (h handlers) registerTree(to *api.API) {
	const forParent = "For editors of the parent's board, even if they cannot see the child. Answers with the parent."
	api.Register(to, "GET /cards/{id}/children", api.Doc{
		ID: "listChildren", Tag: treeTag, Summary: "List a card's children, oldest first",
		Description: "To add one, set parent_id when creating or editing a card.",
	}, h.children)
	api.Register(to, "PATCH /cards/{id}/children/{child_id}", api.Doc{
		ID: "setShare", Tag: treeTag, Conditional: true, Summary: "Set a child's share, and rebalance the rest", Description: forParent,
	}, h.setShare)
	api.Register(to, "DELETE /cards/{id}/children/{child_id}", api.Doc{
		ID: "detachChild", Tag: treeTag, Conditional: true, Summary: "Detach a child", Description: forParent,
	}, h.detach)
}

func (h handlers) children(ctx context.Context, in *cardPageInput) (*api.Reply[ChildPage], error) {
	var key childKey
	if err := in.ReadCursor(&key); err != nil {
		return nil, err
	}
	return api.Answer(postgres.Read(ctx, h.db, func(ctx context.Context, q *dbgen.Queries) (page ChildPage, err error) {
		if err := api.RequireCard(ctx, q, in.ID); err != nil {
			return page, err
		}
		children, err := readChildren(ctx, q, dbgen.TreeListChildrenParams{ParentID: in.ID, AfterID: key.After, PageSize: in.FetchLimit()})
		if err != nil {
			return page, err
		}
		page.Children, page.NextCursor = api.CutPage(children, in.PageSize, func(c Child) childKey { return childKey{c.ID} })
		page.OverdueDescendants, err = q.TreeCountOverdue(ctx, in.ID)
		return page, err
	}))
}

func readChildren(ctx context.Context, q *dbgen.Queries, ask dbgen.TreeListChildrenParams) ([]Child, error) {
	links, err := q.TreeListChildren(ctx, ask)
	if err != nil {
		return nil, err
	}
	visible, err := lookUpByID(ctx, q, api.Map(links, func(link dbgen.TreeListChildrenRow) int64 { return link.CardID }))
	return api.Map(links, func(link dbgen.TreeListChildrenRow) Child {
		return Child{
			ID: link.CardID, Share: link.ExactShare, SharePinned: link.SharePinned,
			Counted: link.Counted, Progress: link.Progress, Card: visible[link.CardID],
		}
	}), err
}

func (h handlers) setShare(ctx context.Context, in *shareInput) (*cardOutput, error) {
	return h.changeFamily(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TreeSetShare(ctx, dbgen.TreeSetShareParams{Actor: api.UserID(ctx), ParentID: in.ID, CardID: in.ChildID, Share: in.Body.Share})
	})
}

func (h handlers) detach(ctx context.Context, in *ChildPath) (*cardOutput, error) {
	return h.changeFamily(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TreeDetachChild(ctx, dbgen.TreeDetachChildParams{Actor: api.UserID(ctx), ParentID: in.ID, CardID: in.ChildID})
	})
}

func (h handlers) changeFamily(ctx context.Context, parentID int64, command postgres.Command) (*cardOutput, error) {
	return h.change(ctx, api.Touches(ctx, "cards", parentID).WithTrees(true), command)
}
