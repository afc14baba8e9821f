package server_test

import "example.com/laneway/internal/testkit/fakeplanka"

func init() {
	addSubject(subject{
		rules: map[string]access{
			"importBoard":                     {signedIn, "POST /imports", `{"lists":[],"cards":[]}`},
			"importBoardWithProgress":         {signedIn, "POST /imports/stream", `{"lists":[],"cards":[]}`},
			"previewImport":                   {signedIn, "POST /imports/preview", `{"lists":[],"cards":[]}`},
			"updateBoardFromFile":             {owner, "POST /boards/{board}/imports", `{"lists":[],"cards":[]}`},
			"updateBoardFromFileWithProgress": {owner, "POST /boards/{board}/imports/stream", `{"lists":[],"cards":[]}`},
			"previewBoardUpdate":              {owner, "POST /boards/{board}/imports/preview", `{"lists":[],"cards":[]}`},
			"fetchPlankaBoard":                {signedIn, "POST /imports/planka", `{"address":"{planka}","api_key":"` + fakeplanka.APIKey + `"}`},
			"fetchTrelloFiles":                {owner, "POST /boards/{board}/trello-files", `{"key":"key","token":"token"}`},
			"exportBoard":                     {viewer, "GET /boards/{board}/export", ""},
			"createSampleBoard":               {signedIn, "POST /boards/sample", ""},
		},
		notForGuests: []string{"importBoard", "importBoardWithProgress", "previewImport", "fetchPlankaBoard", "exportBoard", "createSampleBoard"},
		keyless:      []string{"previewImport", "fetchPlankaBoard", "fetchTrelloFiles", "updateBoardFromFile", "updateBoardFromFileWithProgress", "previewBoardUpdate"},
		populate:     func(w world) { w.ids["planka"] = fakeplanka.Start(w.maker.T, 2).Address },
	})
}
