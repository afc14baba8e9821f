package server_test

import "example.com/laneway/internal/testkit/fakegithub"

func init() {
	addSubject(subject{
		rules: map[string]access{
			"createWebhook":  {owner, "POST /boards/{board}/webhooks", `{"url":"https://receiver.invalid"}`},
			"listWebhooks":   {owner, "GET /boards/{board}/webhooks", ""},
			"editWebhook":    {owner, "PATCH /webhooks/{webhook}", `{"paused":true}`},
			"deleteWebhook":  {owner, "DELETE /webhooks/{webhook}", ""},
			"testWebhook":    {owner, "POST /webhooks/{webhook}/test", ""},
			"listDeliveries": {owner, "GET /webhooks/{webhook}/deliveries", ""},
			"redeliver":      {owner, "POST /deliveries/{delivery}/redeliver", ""},

			"getTracker":           {owner, "GET /boards/{board}/tracker", ""},
			"connectTracker":       {owner, "PUT /boards/{board}/tracker", `{"repository":"` + fakegithub.Repository + `","token":"` + fakegithub.Token + `","open_column_id":{column},"closed_column_id":{doneColumn}}`},
			"editTracker":          {owner, "PATCH /boards/{board}/tracker", `{"open_column_id":{column}}`},
			"disconnectTracker":    {owner, "DELETE /boards/{board}/tracker", ""},
			"syncTracker":          {owner, "POST /boards/{board}/tracker/sync", ""},
			"listCardPullRequests": {viewer, "GET /cards/{card}/pull-requests", ""},
			"getCardIssue":         {viewer, "GET /cards/{card}/issue", ""},
		},
	})
}
