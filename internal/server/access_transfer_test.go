package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"importBoard":             {signedIn, "POST /imports", `{"lists":[],"cards":[]}`},
			"importBoardWithProgress": {signedIn, "POST /imports/stream", `{"lists":[],"cards":[]}`},
			"previewImport":           {signedIn, "POST /imports/preview", `{"lists":[],"cards":[]}`},
			"exportBoard":             {viewer, "GET /boards/{board}/export", ""},
			"createSampleBoard":       {signedIn, "POST /boards/sample", ""},
		},
		notForGuests: []string{"importBoard", "importBoardWithProgress", "previewImport", "exportBoard", "createSampleBoard"},
		keyless:      []string{"previewImport"},
	})
}
