package attachment_test

import (
	"bytes"
	"fmt"
	"image"
	"mime"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func sizeOf(t *testing.T, reply testkit.Reply) image.Point {
	t.Helper()
	config, _, err := image.DecodeConfig(bytes.NewReader(reply.OK().Body))
	testkit.Check(t, err)
	return image.Pt(config.Width, config.Height)
}

func TestDownloads(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t, func(c *server.Config) { c.PublicURL.Path = "/boards" })
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	id, png := owner.NewCard(board.Todo, "Card").ID, testkit.PNG(t, 1600, 900)

	t.Run("only images are inline", func(t *testing.T) {
		for _, c := range []struct{ name, body, query, mediaType, disposition string }{
			{"a.svg", `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`, "", "application/octet-stream", "attachment"},
			{"a.png", "<html><script>alert(1)</script>", "", "application/octet-stream", "attachment"},
			{"a.gif", "GIF89a<b>", "", "application/octet-stream", "attachment"},
			{`Été "1"; x=%41.pdf`, "%PDF-1.7", "", "application/octet-stream", "attachment"},
			{"a.html", string(png), "", "image/png", "inline"},
			{"a.png", string(png), "?download=true", "image/png", "attachment"},
		} {
			file := owner.In(t).With("Content-Type", "image/png").Attach(id, c.name, []byte(c.body))
			reply := do(viewer.In(t), nil, "GET /attachments/%d/content%s", file.ID, c.query).OK()
			disposition, params, err := mime.ParseMediaType(reply.Header.Get("Content-Disposition"))
			testkit.Check(t, err)
			testkit.Equal(t, c.name,
				[]string{reply.Header.Get("Content-Type"), disposition, params["filename"], reply.Header.Get("X-Content-Type-Options"), string(reply.Body)},
				[]string{c.mediaType, c.disposition, c.name, "nosniff", c.body})
			testkit.Equal(t, "sandboxed", strings.HasPrefix(reply.Header.Get("Content-Security-Policy"), "sandbox;"), true)
			if file.Width == nil {
				do(viewer.In(t), nil, "GET /attachments/%d/thumbnail", file.ID).Refused(http.StatusNotFound, "not_found")
			}
		}
	})

	t.Run("thumbnails", func(t *testing.T) {
		whole, damaged := owner.In(t).Attach(id, "whole.png", png), owner.In(t).Attach(id, "half.png", png[:100])
		before := storedFiles(app)
		sizes := testkit.Concurrently(4, func(int) image.Point {
			return sizeOf(t, do(viewer.In(t), nil, "GET /attachments/%d/thumbnail", whole.ID))
		})
		testkit.Equal(t, "sizes", testkit.Tally(sizes), map[image.Point]int{{640, 360}: 4})
		testkit.Equal(t, "a damaged image's", do(viewer.In(t), nil, "GET /attachments/%d/thumbnail", damaged.ID).OK().Body, png[:100])
		testkit.Equal(t, "files made", storedFiles(app)-before, 1)

		large := owner.In(t).Attach(id, "large.png", append(png[:100:100], make([]byte, 1<<20)...))
		do(viewer.In(t), nil, "GET /attachments/%d/thumbnail", large.ID).Refused(http.StatusNotFound, "not_found")
	})

	var long []byte
	for i := range 100_000 {
		long = strconv.AppendInt(long, int64(i)*7, 10)
	}
	file := owner.Attach(id, "long.txt", long)
	whole := content(viewer.With("Accept-Encoding", "gzip"), file.ID).OK()
	etag := whole.Header.Get("ETag")

	t.Run("ranges and caching", func(t *testing.T) {
		testkit.Equal(t, "the whole file", bytes.Equal(whole.Body, long), true)
		testkit.Equal(t, "its length and caching", []string{whole.Header.Get("Content-Length"), whole.Header.Get("Cache-Control")}, []string{fmt.Sprint(len(long)), "private, no-cache"})
		for _, c := range []struct {
			ranges, header, value string
			status                int
			want                  []byte
		}{
			{"bytes=262000-263000", "Accept-Encoding", "gzip", http.StatusPartialContent, long[262000:263001]},
			{"bytes=-5", "If-Range", etag, http.StatusPartialContent, long[len(long)-5:]},
			{"bytes=-5", "If-Range", `"other"`, http.StatusOK, long},
			{"bytes=0-1,5-6", "Accept", "*/*", http.StatusOK, long},
			{"", "If-None-Match", etag, http.StatusNotModified, nil},
		} {
			reply := content(viewer.In(t).With("Range", c.ranges).With(c.header, c.value), file.ID)
			testkit.Equal(t, c.ranges+" with "+c.header, []any{reply.Status, bytes.Equal(reply.Body, c.want)}, []any{c.status, true})
		}
		content(viewer.In(t).With("Range", "bytes=9999999-"), file.ID).Refused(http.StatusRequestedRangeNotSatisfiable, "bad_range")
	})

	t.Run("the cookie", func(t *testing.T) {
		reply := app.Anonymous().Do("POST /auth/login", JSON{"email": viewer.Email, "password": testkit.Password})
		cookies := (&http.Response{Header: reply.Header}).Cookies()
		cookie := cookies[slices.IndexFunc(cookies, func(c *http.Cookie) bool { return c.Name == api.FileCookie })]
		testkit.Equal(t, "its reach", []any{cookie.HttpOnly, cookie.SameSite, cookie.Path}, []any{true, http.SameSiteStrictMode, "/boards/api/v1"})
		page := app.Anonymous().In(t).With("Cookie", cookie.Name+"="+cookie.Value)
		content(page, file.ID).OK()
		do(page, nil, "GET /attachments/%d", file.ID).Refused(http.StatusUnauthorized, "unauthenticated")
		do(page, nil, "DELETE /attachments/%d", file.ID).Refused(http.StatusUnauthorized, "unauthenticated")

		script := app.Anonymous().In(t)
		script.Token = cookie.Value
		script.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
		script.Token = testkit.Decode[account.Session](reply).AccessToken
		script.Do("POST /auth/logout", nil).OK()
		content(page, file.ID).Refused(http.StatusUnauthorized, "unauthenticated")
	})

	t.Run("access is checked each time", func(t *testing.T) {
		script := app.Anonymous().In(t)
		narrow := JSON{"name": "Narrow", "scope": "write", "board_ids": []int64{owner.NewBoard("Other").ID}}
		script.Token = testkit.Call[account.CreatedToken](owner, "POST /tokens", narrow).Secret
		content(script, file.ID).Refused(http.StatusNotFound, "not_found")
		do(owner, nil, "DELETE /boards/%d/members/%d", board.ID, viewer.ID).OK()
		content(viewer.In(t).With("If-None-Match", etag), file.ID).Refused(http.StatusNotFound, "not_found")
	})
}

func TestPictures(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	colleague, guest := owner.Add(board, app.User("Colleague"), "viewer"), app.User("Guest")
	app.SQL.Exec("UPDATE users SET is_guest = true WHERE id = $1", guest.ID)
	socket, _ := colleague.Watch(board.ID)
	expect := func(want *int64) {
		t.Helper()
		socket.Expect("reload")
		testkit.Equal(t, "the member's picture", colleague.View(board.ID, "").Board.Members[1].PictureID, want)
		testkit.Equal(t, "their own", testkit.Call[account.User](owner, "GET /me", nil).PictureID, want)
		testkit.Equal(t, "in a search", testkit.Call[account.UserList](colleague, "GET /users?q=owner", nil).Users[0].PictureID, want)
	}

	for _, bad := range [][]byte{[]byte("<svg/>"), testkit.HugePNG(t, 30_000), testkit.PNG(t, 300, 300)[:60]} {
		owner.Do("PUT /me/picture", bad).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	first := testkit.Call[attachment.Picture](owner, "PUT /me/picture", append(testkit.PNG(t, 600, 300), "Taken at home"...)).PictureID
	expect(&first)
	picture := do(colleague, nil, "GET /pictures/%d", first)
	testkit.Equal(t, "its size", sizeOf(t, picture), image.Pt(256, 256))
	testkit.Equal(t, "has more than pixels", bytes.Contains(picture.Body, []byte("home")), false)
	do(guest, nil, "GET /pictures/%d", first).Refused(http.StatusNotFound, "not_found")

	second := testkit.Call[attachment.Picture](owner, "PUT /me/picture", testkit.PNG(t, 10, 20)).PictureID
	expect(&second)
	owner.Do("DELETE /me/picture", nil).OK()
	expect(nil)
	testkit.Equal(t, "what is left", testkit.Value[int](app.SQL, "SELECT count(*) FROM pictures")+storedFiles(app), 0)
}
