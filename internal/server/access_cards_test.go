package server_test

func init() {
	addSubject(subject{
		rules: map[string]access{
			"viewBoard":         {viewer, "GET /boards/{board}/view", ""},
			"listBoardCards":    {viewer, "GET /boards/{board}/list?descriptions=true", ""},
			"listColumnCards":   {viewer, "GET /columns/{column}/cards", ""},
			"getCardsByID":      {viewer, "GET /boards/{board}/cards?ids={card}", ""},
			"listArchivedCards": {viewer, "GET /boards/{board}/archive", ""},
			"getCard":           {viewer, "GET /cards/{card}", ""},
			"listCardHistory":   {viewer, "GET /cards/{card}/history", ""},
			"createCard":        {editor, "POST /columns/{column}/cards", `{"title":"New"}`},
			"editCard":          {editor, "PATCH /cards/{card}", `{"title":"New","version":1}`},
			"moveCard":          {editor, "POST /cards/{card}/move", `{"column_id":{column}}`},
			"archiveCard":       {editor, "POST /cards/{card}/archive", ""},
			"restoreCard":       {editor, "POST /cards/{archivedCard}/restore", ""},
			"deleteCard":        {owner, "DELETE /cards/{archivedCard}", ""},
			"labelCard":         {editor, "PUT /cards/{card}/labels/{label}", ""},
			"unlabelCard":       {editor, "DELETE /cards/{card}/labels/{label}", ""},
			"assignCard":        {editor, "PUT /cards/{card}/assignees/{member}", ""},
			"unassignCard":      {editor, "DELETE /cards/{card}/assignees/{member}", ""},
			"assignNextCard":    {editor, "POST /boards/{board}/next-card", `{"to_column_id":{column}}`},
			"createCards":       {editor, "POST /boards/{board}/batch/create", `{"cards":[{"column_id":{column},"title":"New"}]}`},
			"updateCards":       {editor, "POST /boards/{board}/batch/update", `{"cards":[{"id":{card},"title":"New","version":1}]}`},
			"moveCards":         {editor, "POST /boards/{board}/batch/move", `{"moves":[{"card_id":{card},"column_id":{column}}]}`},
			"editCards":         {editor, "POST /boards/{board}/batch/edit", `{"card_ids":[{card}],"priority":"high"}`},
			"tagCards":          {editor, "POST /boards/{board}/batch/tag", `{"card_ids":[{card}],"add_label_ids":[{label}]}`},
			"archiveCards":      {editor, "POST /boards/{board}/batch/archive", `{"card_ids":[{card}]}`},
			"restoreCards":      {editor, "POST /boards/{board}/batch/restore", `{"card_ids":[{archivedCard}]}`},

			"previewMove":      {editor, "GET /cards/{card}/move-preview?board_id={board}", ""},
			"listTakenCards":   {owner, "GET /boards/{board}/taken-cards", ""},
			"restoreTakenCard": {owner, "POST /boards/{board}/taken-cards/{takenCard}/restore", ""},
			"deleteTakenCard":  {owner, "DELETE /boards/{board}/taken-cards/{takenCard}", ""},
			"countMemberCards": {viewer, "GET /boards/{board}/members/{member}/card-count", ""},

			"lookUpCards":  {signedIn, "GET /cards?ids={card}", ""},
			"listChildren": {viewer, "GET /cards/{card}/children", ""},
			"setShare":     {editor, "PATCH /cards/{card}/children/{child}", `{"share":100}`},
			"detachChild":  {editor, "DELETE /cards/{card}/children/{child}", ""},

			"searchCards": {signedIn, "GET /search?q=secret&in=card,comment,note,file", ""},
			"listMyCards": {signedIn, "GET /me/cards", ""},
		},
	})
}
