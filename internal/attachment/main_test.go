package attachment_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/attachment"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

func limits(maxUpload, boardQuota int64) testkit.Option {
	return func(c *server.Config) {
		c.Attachments = attachment.Limits{MaxUpload: maxUpload, BoardQuota: boardQuota}
	}
}

// do sends a request to a route with ids in it.
func do(c *testkit.Client, body any, route string, ids ...any) testkit.Reply {
	c.T.Helper()
	return c.Do(fmt.Sprintf(route, ids...), body)
}

func content(c *testkit.Client, id int64) testkit.Reply {
	c.T.Helper()
	return do(c, nil, "GET /attachments/%d/content", id)
}

func filesOf(c *testkit.Client, cardID int64) []attachment.Attachment {
	c.T.Helper()
	return testkit.Decode[attachment.AttachmentList](do(c, nil, "GET /cards/%d/attachments", cardID)).Attachments
}

func namesOn(c *testkit.Client, cardID int64) []string {
	c.T.Helper()
	return api.Map(filesOf(c, cardID), func(a attachment.Attachment) string { return a.Name })
}

func used(c *testkit.Client, board testkit.Board) int64 {
	c.T.Helper()
	return testkit.Decode[attachment.BoardStorage](do(c, nil, "GET /boards/%d/storage", board.ID)).Used
}

func storedFiles(app *testkit.Instance) int {
	return testkit.Value[int](app.SQL, "SELECT count(*) FROM files")
}
