package main

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/testkit"
)

// TestLongLists uses the company of the scenario "operations", with lists of about 1,000 and a board of 8,000 cards.
func TestLongLists(t *testing.T) {
	app := testkit.StartFresh(t)
	for i := range teamSize {
		app.SQL.Exec("SELECT create_user($1, 'Member', '', false)", fmt.Sprint(i, "@example.com"))
	}
	owner := app.User("Owner")
	var ids struct{ Board, OtherBoard, Card, Epic, Note, Team, Rule, Colleague, Todo, Done, Item int64 }
	testkit.Check(t, pgx.BeginFunc(t.Context(), app.SQL.Pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(t.Context(), "SET LOCAL enable_seqscan = off; SET LOCAL jit = off;"+seedSQL+operationsSQL); err != nil {
			return err
		}
		return tx.QueryRow(t.Context(), "SELECT pg_temp.seed_company(ARRAY(SELECT id FROM users ORDER BY id DESC LIMIT 10), 16)").Scan(&ids)
	}))
	app.SQL.Exec("UPDATE card_texts SET indexed = true WHERE NOT indexed AND id % 100 <> 0") // the rest is the job's
	app.SQL.Exec("VACUUM ANALYZE")

	t.Run("a page reads few rows", func(t *testing.T) {
		const page, end = 10, math.MaxInt64
		ctx, me, later := t.Context(), owner.ID, time.Now().AddDate(1, 0, 0)
		emptyColumn := testkit.Call[card](owner.In(t), fmt.Sprintf("POST /boards/%d/columns", ids.Board), testkit.JSON{"name": "Empty"}).ID
		type q = *dbgen.Queries
		for _, c := range []struct {
			name, tables string
			most         int
			read         func(q) error
		}{
			{"history", "changes memberships", 100, func(q q) error {
				return some(q.HistoryList(ctx, dbgen.HistoryListParams{CardID: ids.Card, UserID: me, BeforeAt: later, PageSize: page}))
			}},
			{"history, far down", "changes memberships", 100, func(q q) error {
				return some(q.HistoryList(ctx, dbgen.HistoryListParams{CardID: ids.Card, UserID: me, BeforeAt: time.Now().Add(-500 * time.Hour), PageSize: page}))
			}},
			{"comments", "comments", 50, func(q q) error {
				return some(q.CommentList(ctx, dbgen.CommentListParams{CardID: ids.Card, PageSize: page}))
			}},
			{"revisions", "revisions", 50, func(q q) error {
				return some(q.RevisionList(ctx, dbgen.RevisionListParams{UserID: me, Kind: "note", SubjectID: ids.Note, BeforeVersion: end, PageSize: page}))
			}},
			{"the latest revision", "revisions", 10, func(q q) error {
				return one(q.RevisionGetLatest(ctx, dbgen.RevisionGetLatestParams{UserID: me, Kind: "card", SubjectID: ids.Card}))
			}},
			{"mentions", "cards members", 150, func(q q) error {
				return some(q.KeyListMentions(ctx, dbgen.KeyListMentionsParams{UserID: me, CardID: ids.Card, PageSize: page}))
			}},
			{"children", "child_links", 50, func(q q) error {
				return some(q.TreeListChildren(ctx, dbgen.TreeListChildrenParams{ParentID: ids.Epic, PageSize: page}))
			}},
			{"overdue descendants, of 1,000 of which half have a date", "cards child_links rollups", 700, func(q q) error {
				return one(q.TreeCountOverdue(ctx, ids.Epic))
			}},
			{"cards by id", "memberships", 10, func(q q) error {
				return some(q.CardListMatching(ctx, dbgen.CardListMatchingParams{BoardID: ids.Board, CardIDs: []int64{ids.Card}, Filter: []byte("{}")}))
			}},
			{"cards of any board", "members", 10, func(q q) error {
				return some(q.CardLookUp(ctx, dbgen.CardLookUpParams{UserID: me, CardIDs: []int64{ids.Card, ids.Epic}}))
			}},
			{"my finished cards, of 1,000", "cards", 400, func(q q) error {
				return some(q.CardListAssigned(ctx, dbgen.CardListAssignedParams{UserID: me, AfterFinished: true, PageSize: page}))
			}},
			{"my unfinished cards", "cards", 1500, func(q q) error {
				return some(q.CardListAssigned(ctx, dbgen.CardListAssignedParams{UserID: me, PageSize: page}))
			}},
			{"a filter by two letters", "card_texts", 1000, func(q q) error {
				return some(q.CardCount(ctx, dbgen.CardCountParams{BoardID: ids.Board, Filter: []byte(`{"q": "ze"}`)}))
			}},
			{"a filter by one letter", "card_texts", 1000, func(q q) error {
				return some(q.CardCount(ctx, dbgen.CardCountParams{BoardID: ids.Board, Filter: []byte(`{"q": "請"}`)}))
			}},
			{"a filter by common letters, counted to 20", "card_texts memberships", 1500, func(q q) error {
				return some(q.CardCount(ctx, dbgen.CardCountParams{BoardID: ids.Board, Filter: []byte(`{"q": "in"}`), Most: 20}))
			}},
			{"its first pages", "card_texts memberships", 1000, func(q q) error {
				return some(q.CardListFirstPages(ctx, dbgen.CardListFirstPagesParams{
					BoardID: ids.Board, ColumnIDs: []int64{ids.Todo, ids.Done}, Matches: []int64{0, 0}, Filter: []byte(`{"q": "in"}`), Sort: "manual", PageSize: page,
				}))
			}},
			{"activity of someone who did nothing", "changes memberships", 10, func(q q) error {
				return one(q.ActivityList(ctx, dbgen.ActivityListParams{BoardID: ids.Board, ActorID: &ids.Colleague, Rev: end, PageSize: page}))
			}},
			{"activity of a type that is no move", "memberships", 100, func(q q) error {
				return some(q.ActivityList(ctx, dbgen.ActivityListParams{BoardID: ids.Board, Types: []string{"card.commented"}, Rev: end, PageSize: page}))
			}},
			{"open boards, of 80", "board_profiles boards", 40, func(q q) error {
				return some(q.OpenBoardList(ctx, dbgen.OpenBoardListParams{UserID: me, PageSize: page}))
			}},
			{"a search of the audit log", "audit_log users", 100, func(q q) error {
				return one(q.AuditList(ctx, dbgen.AuditListParams{Query: "zeppelin", BeforeID: end, RowLimit: page}))
			}},
			{"cards that finished, beside 600 that were archived", "memberships", 200, func(q q) error {
				return one(q.FlowCardsMovedSince(ctx, dbgen.FlowCardsMovedSinceParams{ColumnIDs: []int64{ids.Done}, Since: time.Now().AddDate(0, 0, -14), OnlyEntered: true}))
			}},
			{"a column", "members", 5, func(q q) error { return one(q.ColumnGet(ctx, dbgen.ColumnGetParams{ColumnID: ids.Todo, UserID: me})) }},
			{"the boards that an empty column leads to", "cards", 5, func(q q) error {
				return some(q.LocksFind(ctx, dbgen.LocksFindParams{Actor: me, Tables: []string{"columns"}, IDs: []int64{emptyColumn}, Trees: true}))
			}},
			{"marking an item read", "inbox_items", 10, func(q q) error {
				return q.InboxMarkRead(ctx, dbgen.InboxMarkReadParams{UserID: me, IDs: []int64{ids.Item}})
			}},
			{"activity", "cards", 50, func(q q) error {
				return some(q.ActivityList(ctx, dbgen.ActivityListParams{BoardID: ids.Board, Rev: end, PageSize: page}))
			}},
			{"the inbox's count", "inbox_items", 50, func(q q) error {
				return one(q.InboxCountUnread(ctx, dbgen.InboxCountUnreadParams{UserID: me, Most: page}))
			}},
			{"the inbox's groups", "cards", 50, func(q q) error {
				return some(q.InboxListGroups(ctx, dbgen.InboxListGroupsParams{UserID: me, BeforeID: end, PageSize: page}))
			}},
			{"their items", "inbox_items", 50, func(q q) error {
				return some(q.InboxListOfSubjects(ctx, dbgen.InboxListOfSubjectsParams{
					UserID: me, Subjects: []string{fmt.Sprint("card:", ids.Card), fmt.Sprint("card:", ids.Epic)}, MostOfEach: 5,
				}))
			}},
			{"members", "users", 100, func(q q) error {
				return some(q.MemberListWithGrants(ctx, dbgen.MemberListWithGrantsParams{BoardID: ids.Board, RowLimit: 2 * page}))
			}},
			{"a team's members", "users", 100, func(q q) error {
				return some(q.TeamMemberList(ctx, dbgen.TeamMemberListParams{TeamID: ids.Team, RowLimit: page}))
			}},
			{"teams", "teams", 50, func(q q) error { return some(q.TeamList(ctx, dbgen.TeamListParams{ViewerID: me, RowLimit: page})) }},
			{"accounts", "users", 100, func(q q) error {
				return some(q.AccountList(ctx, dbgen.AccountListParams{AfterName: "p", RowLimit: page}))
			}},
			{"a search for people", "users", 150, func(q q) error { return some(q.UserSearch(ctx, dbgen.UserSearchParams{Actor: me, Query: "person"})) }},
			{"a rule's runs", "rule_runs cards", 50, func(q q) error {
				return some(q.RuleListRuns(ctx, dbgen.RuleListRunsParams{RuleID: ids.Rule, BeforeID: end, PageSize: page}))
			}},
			{"the audit log of a person", "audit_log", 50, func(q q) error {
				return some(q.AuditList(ctx, dbgen.AuditListParams{UserID: ids.Colleague, BeforeID: end, RowLimit: page}))
			}},
			{"the audit log of a board", "audit_log", 100, func(q q) error {
				return some(q.AuditList(ctx, dbgen.AuditListParams{BoardID: ids.OtherBoard, BeforeID: end, RowLimit: page}))
			}},
		} {
			read := app.SQL.RowsReadBy(func(tx pgx.Tx) error {
				_, err := tx.Exec(ctx, "SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan; SET LOCAL jit = off") // as on a server
				if err == nil {
					err = c.read(dbgen.New(tx))
				}
				if err != nil {
					t.Errorf("%s: %v", c.name, err)
				}
				return err
			}, strings.Fields(c.tables)...)
			if read > c.most {
				t.Errorf("%s read %d rows, want at most %d", c.name, read, c.most)
			}
		}
	})

	t.Run("counts stop where asked, and the cards are the same", func(t *testing.T) {
		type view struct {
			Columns []struct {
				Count int
				Cards []card
			}
		}
		for _, filter := range []string{"q=in", "q=e&sort=due", "q=in&not=q", "q=e&priority=high&due=any", "q=ze", "assignee=me"} {
			route := fmt.Sprintf("GET /boards/%d/view?limit=20&%s", ids.Board, filter)
			want := testkit.Call[view](owner.In(t), route, nil)
			for i := range want.Columns {
				want.Columns[i].Count = min(want.Columns[i].Count, 150)
			}
			testkit.Equal(t, filter, testkit.Call[view](owner.In(t), route+"&count_up_to=150", nil), want)
		}
	})

	t.Run("the pages make up the whole list", func(t *testing.T) {
		// Visits of no length, whose ids are not in the order of their beginnings.
		app.SQL.Exec(`INSERT INTO memberships (board_id, column_id, card_id, position, entered_at, left_at)
			SELECT board_id, column_id % 2 + 1, card_id, 0, entered_at, entered_at FROM memberships WHERE card_id = $1 ORDER BY id LIMIT 300`, ids.Card)
		fill := strings.NewReplacer("{board}", fmt.Sprint(ids.Board), "{card}", fmt.Sprint(ids.Card), "{team}", fmt.Sprint(ids.Team), "{me}", fmt.Sprint(owner.ID))
		const withText = "SELECT id FROM cards WHERE board_id = {board} AND archived_at IS NULL AND title || description ILIKE '%%%s%%' ORDER BY number"
		for _, c := range []struct{ path, list, want string }{
			{"/cards/{card}/history?", "events", "SELECT seq FROM card_history WHERE card_id = {card} AND reader_id = {me} ORDER BY at DESC, seq DESC"},
			{"/cards/{card}/mentions?", "mentions", "SELECT card_id FROM comments WHERE body LIKE 'See %' ORDER BY 1 DESC"},
			{"/me/cards?", "cards", `SELECT id FROM card_summaries WHERE {me} = ANY (assignee_ids) AND archived_at IS NULL
				ORDER BY column_kind IN ('done', 'dropped'), due_date, id`},
			{"/boards/{board}/list?q=ZE&", "cards", fmt.Sprintf(withText, "ze")},
			{"/boards/{board}/list?q=請&", "cards", fmt.Sprintf(withText, "請")},
			{"/boards/{board}/members?", "members", `SELECT id FROM members JOIN users ON id = user_id WHERE board_id = {board}
				ORDER BY direct_role IS NULL, lower(name), id`},
			{"/teams/{team}/members?", "members", "SELECT id FROM team_members JOIN users ON id = user_id WHERE team_id = {team} ORDER BY NOT maintainer, lower(name), id"},
			{"/teams?", "teams", "SELECT id FROM teams ORDER BY id <> {team}, lower(name), id"},
		} {
			var got []int64
			for cursor := new(""); cursor != nil; {
				reply := testkit.Call[map[string]json.RawMessage](owner.In(t), fill.Replace("GET "+c.path+"limit=199&cursor=")+*cursor, nil)
				var items []card
				testkit.Check(t, json.Unmarshal(reply[c.list], &items))
				testkit.Check(t, json.Unmarshal(reply["next_cursor"], &cursor))
				for _, item := range items {
					got = append(got, item.ID)
				}
			}
			if want := testkit.Column[int64](app.SQL, fill.Replace(c.want)); !slices.Equal(got, want) || len(want) == 0 {
				t.Errorf("%s listed %d, which are not the %d that SQL gives", c.path, len(got), len(want))
			}
		}
	})
}

func one[T any](_ T, err error) error { return err }

func some[T any](rows []T, err error) error {
	if err == nil && len(rows) == 0 {
		return pgx.ErrNoRows
	}
	return err
}
