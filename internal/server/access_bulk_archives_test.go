package server_test

import (
	"strconv"

	"example.com/laneway/internal/testkit"
)

func init() {
	addSubject(subject{
		rules: map[string]access{
			"startBulkArchive": {editor, "POST /columns/{column}/bulk-archives", `{"filter":{"q":"secret"}}`},
			"getBulkArchive":   {viewer, "GET /bulk-archives/{bulkArchive}", ""},
			"undoBulkArchive":  {editor, "POST /bulk-archives/{bulkArchive}/undo", ""},
		},
		populate: func(w world) {
			w.ids["bulkArchive"] = strconv.FormatInt(testkit.Value[int64](w.app.SQL,
				w.fill(`SELECT start_bulk_archive({member}, {column}, '{"q": "nothing has this"}')`)), 10)
		},
	})
}
