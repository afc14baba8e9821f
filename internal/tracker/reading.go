package tracker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/laneway/internal/dbgen"
)

const (
	// listLag is how long a change may take to show in a list. Each reading overlaps the last by that much.
	listLag = time.Minute
	// Some changes move nothing up a list, such as a label's renaming, so now and then all of it is read.
	fullReadEvery = 24 * time.Hour
)

// A bookmark is the last complete reading of a list, and any that is under way.
type bookmark struct {
	ETag    string    `json:"etag,omitempty"`
	Latest  time.Time `json:"latest,omitzero"`  // how far it went, by the provider's clock
	ReadAt  time.Time `json:"read_at,omitzero"` // when the reading began, by the database's
	SweptAt time.Time `json:"swept_at,omitzero"`

	NextPage string    `json:"next_page,omitempty"`
	Pending  *bookmark `json:"pending,omitempty"` // what this becomes after the last page
}

func (b bookmark) listing() listing {
	from := listing{cursor: b.NextPage}
	if b.NextPage == "" {
		from.etag = b.ETag
	}
	if !b.Latest.IsZero() {
		from.since = b.Latest.Add(-listLag)
	}
	return from
}

func (b bookmark) turnTo(next string) bookmark {
	if next == "" {
		return *b.Pending
	}
	b.NextPage = next
	return b
}

// missingSince is the latest time at which something can have been sent, if the last reading's lack of it shows that it never arrived.
func (b bookmark) missingSince() time.Time { return b.ReadAt.Add(-requestLag - listLag) }

// A reading goes through what has changed in one of the provider's lists.
type reading[T any] struct {
	*syncRun

	mark *bookmark
	list func(context.Context, listing) (page[T], error)
	// merge commits a page's items together with the bookmark that follows them.
	merge func(ctx context.Context, items []T, next bookmark) error
}

func (r reading[T]) run(ctx context.Context) error {
	// The rest of an interrupted reading says nothing of what has changed since, so another follows.
	if err := r.readRest(ctx); err != nil {
		return err
	}

	last, now := *r.mark, r.row.StartedAt
	pending := bookmark{Latest: last.Latest, ReadAt: now, SweptAt: last.SweptAt}
	if now.Sub(last.SweptAt) > fullReadEvery {
		last.ETag, last.Latest, pending.SweptAt = "", time.Time{}, now
	}
	first, err := r.list(ctx, last.listing())
	switch {
	case err != nil:
		return err
	case r.repository.Name != r.row.Repository:
		return r.followRename(ctx)
	case first.unchanged:
		r.mark.ReadAt = now
		return nil
	case !first.latest.IsZero():
		pending.Latest = first.latest
	}
	pending.ETag, last.Pending = first.etag, &pending
	if err := r.advance(ctx, first.items, last.turnTo(first.next)); err != nil {
		return err
	}
	return r.readRest(ctx)
}

func (r reading[T]) readRest(ctx context.Context) error {
	for r.mark.Pending != nil {
		if r.outOfTime() {
			return errUnfinished
		}
		read, err := r.list(ctx, r.mark.listing())
		if statusOf(err)/100 == 4 {
			// A page's address can expire. The next sync run starts again from the first.
			restart := *r.mark
			restart.NextPage, restart.Pending = "", nil
			return errors.Join(err, r.advance(ctx, nil, restart))
		}
		if err != nil {
			return err
		}
		if err := r.advance(ctx, read.items, r.mark.turnTo(read.next)); err != nil {
			return err
		}
	}
	return nil
}

func (r reading[T]) advance(ctx context.Context, items []T, next bookmark) error {
	err := r.merge(ctx, items, next)
	if err == nil {
		*r.mark = next
	}
	return err
}

// followRename leaves the reading to the next sync run, which starts afresh.
func (s *syncRun) followRename(ctx context.Context) error {
	return cmp.Or(s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerRename(ctx, dbgen.TrackerRenameParams{BoardID: s.BoardID, Repository: s.repository.Name})
	}), errUnfinished)
}
