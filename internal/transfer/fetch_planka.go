package transfer

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/transfer/planka"
)

type PlankaLogin struct {
	Address  string `json:"address" maxLength:"2000" example:"https://planka.example.com/boards/1357158568008091264" doc:"The board's, as a browser shows it"`
	APIKey   string `json:"api_key,omitempty" maxLength:"2000" pattern:"^[!-~]*$" doc:"In place of a username and a password"`
	Username string `json:"username,omitempty" maxLength:"256" doc:"Or an email address"`
	Password string `json:"password,omitempty" maxLength:"256"`
}

type plankaInput struct {
	api.Raw

	Body PlankaLogin
}

// The board comes back as a file, so the password is needed once however many previews follow, and no import waits on Planka.
func (h handlers) registerPlanka(to *api.API) {
	const id = "fetchPlankaBoard"
	api.Register(to, "POST /imports/planka", api.Doc{
		ID: id, Tag: tag, Summary: "Copy a board out of Planka", Streams: true, NoKey: true, MaxBodyBytes: 16 << 10,
		Description: "Planka has no export, so this reads a board through its API, and answers with a zip for importBoard. Nothing is stored.",
		Responses:   map[string]*huma.Response{"200": {Description: "The file", Content: map[string]*huma.MediaType{archiveType: api.AnyBytes()}}},
	}, func(ctx context.Context, in *plankaInput) (*huma.StreamResponse, error) {
		if err := api.RefuseGuest(ctx, h.db.Queries, "import boards"); err != nil {
			return nil, err
		}
		release, err := h.limits.fetches.Acquire(ctx, 1)
		if err != nil {
			return nil, err
		}
		defer release()
		ctx, stop := context.WithTimeoutCause(ctx, 3*longestTransfer, api.Busy("Planka took more than half an hour."))
		defer stop()

		reply := in.Download(3 * longestTransfer)
		reply.LateHeader = http.Header{"Content-Type": {archiveType}}
		err = explain(planka.Fetch(ctx, h.outbound, planka.Login(in.Body), h.importer.MaxUpload, reply))
		if err != nil && reply.Begun() {
			panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
		}
		return api.Written(), err
	})
}
