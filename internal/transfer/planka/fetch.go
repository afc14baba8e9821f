package planka

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/transfer/kanban"
)

const (
	callsAtOnce = 6
	// With the records, this keeps the zip to what can be uploaded.
	maxFileBytes = 900 << 20
)

// Fetch writes a board and its uploads as a zip. It writes nothing until it has all the records,
// and an upload that fails or is larger than maxUpload is only left out.
func Fetch(ctx context.Context, guarded *http.Client, login Login, maxUpload int64, to io.Writer) error {
	c, err := newClient(guarded, login)
	if err != nil {
		return err
	}
	if err := c.signIn(ctx, login); err != nil {
		return err
	}
	defer c.signOut(ctx)
	s, err := c.board(ctx)
	if err != nil {
		return err
	}

	archive, room := zip.NewWriter(to), int64(maxFileBytes)
	for i, a := range s.Attachments {
		if a.Type != "link" && ctx.Err() == nil {
			size, whole := c.copyFile(ctx, a, archive, min(maxUpload, room))
			s.Attachments[i].Copied, room = whole, room-size
		}
	}
	entry, err := archive.Create(Entry)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(entry).Encode(s); err != nil {
		return err
	}
	return archive.Close()
}

// copyFile builds the address itself, so that the sign-in goes to no host that a record names.
func (c *client) copyFile(ctx context.Context, a attachment, archive *zip.Writer, limit int64) (size int64, whole bool) {
	if limit <= 0 {
		return 0, false
	}
	id := url.PathEscape(a.ID)
	content, err := c.open(ctx, outbound.ForFiles(c.http), http.MethodGet, "/attachments/"+id+"/download/"+fileName(a), nil)
	if err != nil {
		return 0, false
	}
	defer content.Close()
	entry, err := archive.CreateHeader(&zip.FileHeader{Name: "files/" + id, Method: zip.Store})
	if err == nil {
		size, err = io.Copy(entry, io.LimitReader(content, limit+1))
	}
	return size, err == nil && size <= limit
}

func fileName(a attachment) string {
	address := a.Data.URL + a.URL
	return url.PathEscape(cmp.Or(address[strings.LastIndexByte(address, '/')+1:], "file"))
}

type page[T any] struct {
	Items    []T     `json:"items"`
	Included records `json:"included"`
}

func (c *client) board(ctx context.Context) (s snapshot, err error) {
	var reply struct {
		Item struct {
			Name      string `json:"name"`
			ProjectID string `json:"projectId"`
		} `json:"item"`
		Included records `json:"included"`
	}
	if err := c.get(ctx, "/api/boards/"+c.boardID, &reply); err != nil {
		return s, err
	} else if reply.Item.Name == "" {
		return s, errNotPlanka
	}
	s = snapshot{Format: "planka-board", Name: reply.Item.Name, records: reply.Included}
	for _, l := range s.Lists {
		if l.Type == "archive" && err == nil {
			err = c.addArchive(ctx, l, &s.records)
		}
	}
	if err == nil && len(s.Values) > 0 { // the project defines the fields that its boards share
		var project page[reference]
		err = c.get(ctx, "/api/projects/"+url.PathEscape(reply.Item.ProjectID), &project)
		s.Fields = append(s.Fields, project.Included.Fields...)
	}
	if err == nil {
		err = c.addLogs(ctx, &s.records)
	}
	kanban.SortBy(s.Users, func(u user) string { return u.ID })
	s.Users = slices.CompactFunc(s.Users, func(a, b user) bool { return a.ID == b.ID })
	return s, err
}

func (c *client) addArchive(ctx context.Context, l list, to *records) error {
	cards, err := pages(ctx, c, "/api/lists/"+url.PathEscape(l.ID)+"/cards", to, func(last card, _ int) url.Values {
		return url.Values{"before[id]": {last.ID}, "before[listChangedAt]": {last.ListChangedAt.Format(time.RFC3339Nano)}}
	})
	to.Cards = append(to.Cards, cards...)
	return err
}

func (c *client) addLogs(ctx context.Context, to *records) error {
	logs := make([]records, len(to.Cards))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(callsAtOnce)
	for i, source := range to.Cards {
		group.Go(func() error { return c.addLog(ctx, source, &logs[i]) })
	}
	err := group.Wait()
	for _, log := range logs {
		to.add(log)
	}
	return err
}

func (c *client) addLog(ctx context.Context, source card, log *records) (err error) {
	path := "/api/cards/" + url.PathEscape(source.ID)
	// Without its details, version 1 gives only comments.
	log.Actions, err = pages(ctx, c, path+"/actions?withDetails=true", log, func(last action, _ int) url.Values {
		if last.Type == "createCard" {
			return nil
		}
		return url.Values{"beforeId": {last.ID}}
	})
	if err != nil || source.Comments == 0 {
		return err
	}
	log.Comments, err = pages(ctx, c, path+"/comments", log, func(last action, count int) url.Values {
		if count >= source.Comments {
			return nil
		}
		return url.Values{"beforeId": {last.ID}}
	})
	return err
}

// pages reads until one is empty, or next gives no cursor. What they include goes to included.
func pages[T any](ctx context.Context, c *client, path string, included *records, next func(last T, count int) url.Values) (items []T, err error) {
	separator := "?"
	if strings.Contains(path, "?") {
		separator = "&"
	}
	for address := path; ; {
		var reply page[T]
		if err := c.get(ctx, address, &reply); err != nil || len(reply.Items) == 0 {
			return items, err
		}
		included.add(reply.Included)
		items = append(items, reply.Items...)
		cursor := next(items[len(items)-1], len(items))
		if cursor == nil {
			return items, nil
		} else if address == path+separator+cursor.Encode() {
			return nil, errNotPlanka // it ignores the cursor
		}
		address = path + separator + cursor.Encode()
	}
}
