package card

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/sharedread"
)

// sharedViews reads and encodes a view once for all the members who open it. Each request still asks the database
// for the caller's role, and for the board's stamp, which says whether the view has changed.
type sharedViews struct {
	db     *postgres.DB
	stamps *postgres.Lookup[stampKey, dbgen.BoardGetStampsRow]
	reads  *sharedread.Group[viewKey, *sharedView]
}

type stampKey struct {
	board, user int64
	query       string
}

type viewKey struct {
	board  int64
	filter string
	me     int64 // 0 unless the filter depends on who asks
	sort   api.Sort
	limit  int32
	counts CountLimit
}

type sharedView struct {
	began   time.Time // before its snapshot
	rev     int64
	stamp   string
	members []int64 // those that it lists, sorted
	reply   api.SharedReply
}

func newSharedViews(db *postgres.DB) sharedViews {
	// Crowds come within seconds. A short life also bounds how long a write that was made with triggers off goes unseen.
	reads := sharedread.New[viewKey, *sharedView](sharedread.Options{Keep: 10 * time.Second, MaxBytes: 16 << 20})
	return sharedViews{db: db, stamps: postgres.NewLookup(db, readStamps), reads: reads}
}

func (s sharedViews) open(ctx context.Context, in *viewInput) (*huma.StreamResponse, error) {
	asked := time.Now()
	key := viewKey{board: in.ID, filter: string(api.JSON(in.Filter)), sort: in.Sort, limit: in.Limit, counts: in.CountLimit}
	if slices.Contains(in.Assignees, "me") {
		key.me = api.UserID(ctx)
	}
	caller := stampKey{in.ID, api.UserID(ctx), in.Query}
	// A Lookup would not keep a limited token to its boards.
	if view, kept := s.reads.Kept(key); kept && api.CallerOf(ctx).BoardIDs == nil {
		board, err := s.stamps.Get(ctx, caller)
		if err != nil {
			return nil, api.OrNotFound(err, "board")
		}
		if view.stamp == board.Stamp {
			return view.replyTo(ctx, s.db.Queries, in.ID, board.Role)
		}
	}

	// Whoever reads has a connection already, so nobody waits behind another user's backlog.
	return postgres.Read(ctx, s.db, func(ctx context.Context, q *dbgen.Queries) (*huma.StreamResponse, error) {
		began := time.Now()
		stamps, err := readStamps(ctx, q, []stampKey{caller})
		board, found := stamps[0]
		if !found {
			return nil, cmp.Or[error](err, api.NotFound("board"))
		}
		// A busy board's stamp is never the same twice. But a view will do if it is no older than the request,
		// and no newer than the check of access.
		view, err := s.reads.Do(key, func(view *sharedView) bool {
			return view.stamp == board.Stamp || view.began.After(asked) && view.rev <= board.Rev
		}, func() (*sharedView, int, error) {
			read, err := readView(ctx, q, in)
			if err != nil {
				return nil, 0, err
			}
			view := &sharedView{began: began, rev: board.Rev, stamp: board.Stamp}
			err = view.encode(read)
			return view, view.reply.Size() + len(key.filter), err
		})
		if err != nil {
			return nil, err
		}
		return view.replyTo(ctx, q, in.ID, board.Role)
	})
}

// readStamps leaves out those who may not see their board.
func readStamps(ctx context.Context, q *dbgen.Queries, keys []stampKey) (map[int]dbgen.BoardGetStampsRow, error) {
	var asked dbgen.BoardGetStampsParams
	for _, key := range keys {
		asked.BoardIDs, asked.UserIDs, asked.Queries = append(asked.BoardIDs, key.board), append(asked.UserIDs, key.user), append(asked.Queries, key.query)
	}
	rows, err := q.BoardGetStamps(ctx, asked)
	return api.ByKey(rows, func(row dbgen.BoardGetStampsRow) int { return int(row.Index) }), err
}

// encode writes the view as far as its last member, and leaves the rest to replyTo.
func (v *sharedView) encode(view BoardView) error {
	type board struct {
		api.Board

		Role    string       `json:"role,omitempty"` // hides the Board's
		Members []api.Member `json:"members"`
	}
	var text bytes.Buffer
	err := huma.DefaultJSONFormat.Marshal(&text, struct {
		BoardView

		Board board `json:"board"`
	}{view, board{Board: view.Board, Members: view.Board.Members}})

	v.reply = api.NewSharedReply(bytes.TrimSuffix(text.Bytes(), []byte("]}}\n")))
	v.members = api.Map(view.Board.Members, func(member api.Member) int64 { return member.ID })
	slices.Sort(v.members)
	return err
}

// replyTo adds what is the caller's own: their role, and their entry if the view leaves out their large team.
func (v *sharedView) replyTo(ctx context.Context, q *dbgen.Queries, boardID int64, role string) (*huma.StreamResponse, error) {
	var ending []byte
	if _, listed := slices.BinarySearch(v.members, api.UserID(ctx)); !listed {
		caller, err := q.MemberGet(ctx, dbgen.MemberGetParams{BoardID: boardID, UserID: api.UserID(ctx)})
		if err != nil {
			return nil, api.OrNotFound(err, "board")
		}
		if len(v.members) > 0 {
			ending = append(ending, ',')
		}
		ending = append(ending, api.JSON(api.NewMember(caller))...)
	}
	return v.reply.EndingWith(fmt.Appendf(ending, `],"role":%q}}`+"\n", role)), nil
}
