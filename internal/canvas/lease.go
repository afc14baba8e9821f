package canvas

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

type LeaseToken struct {
	Lease string `json:"lease,omitempty" maxLength:"100" doc:"What taking the lease returned"`
}

// LeaseStatus is what anyone on the board may know of a lease.
type LeaseStatus struct {
	Holder      *api.Person `json:"holder,omitempty" doc:"Absent if the canvas is free"`
	ExpiresAt   time.Time   `json:"expires_at" doc:"By the database's clock; now, if the canvas is free"`
	ExpiresInMS int64       `json:"expires_in_ms" doc:"The same, for a client whose clock may be wrong"`
	Version     int64       `json:"version" doc:"The canvas's"`
}

type Lease struct {
	LeaseStatus

	Lease string `json:"lease" doc:"Send it to save, renew or release. Empty once released."`
}

type leaseInput struct {
	api.PathID

	Body *LeaseToken
}

func (in *leaseInput) token() string {
	if in.Body == nil {
		return ""
	}
	return in.Body.Lease
}

func (h handlers) registerLease(to *api.API) {
	api.Register(to, "GET /canvases/{id}/lease", api.Doc{ID: "getLease", Tag: tag, Summary: "See who is editing a canvas"}, h.leaseStatus)
	api.Register(to, "POST /canvases/{id}/lease", api.Doc{
		ID: "takeLease", Tag: tag, Summary: "Take or renew the right to edit a canvas",
		Description: "It lasts 30 seconds. Renewing one that has lapsed takes a new one, if the canvas is free. " +
			"If it is not, the 409 names the `holder`.",
	}, h.takeLease)
	api.Register(to, "DELETE /canvases/{id}/lease", api.Doc{ID: "releaseLease", Tag: tag, Summary: "Let others edit a canvas"}, h.releaseLease)
}

func (h handlers) leaseStatus(ctx context.Context, in *api.PathID) (*api.Reply[LeaseStatus], error) {
	lease, err := readLease(ctx, h.db.Queries, in.ID)
	return api.Answer(lease.LeaseStatus, err)
}

func (h handlers) takeLease(ctx context.Context, in *leaseInput) (*api.Reply[Lease], error) {
	return h.changeLease(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.LeaseTake(ctx, dbgen.LeaseTakeParams{Actor: api.UserID(ctx), CanvasID: in.ID, Token: in.token()})
	})
}

func (h handlers) releaseLease(ctx context.Context, in *leaseInput) (*api.Reply[Lease], error) {
	return h.changeLease(ctx, in.ID, func(ctx context.Context, q *dbgen.Queries) error {
		return q.LeaseRelease(ctx, dbgen.LeaseReleaseParams{Actor: api.UserID(ctx), CanvasID: in.ID, Token: in.token()})
	})
}

// changeLease runs the command and answers with the lease. It is safe to include the token, because after a successful
// command the lease is either the caller's or absent.
func (h handlers) changeLease(ctx context.Context, id int64, command postgres.Command) (*api.Reply[Lease], error) {
	return api.Answer(postgres.Write(ctx, h.db, api.Touches(ctx, "canvases", id), postgres.Then(command, id, readLease)))
}

func readLease(ctx context.Context, q *dbgen.Queries, id int64) (Lease, error) {
	row, err := q.LeaseGet(ctx, dbgen.LeaseGetParams{CanvasID: id, UserID: api.UserID(ctx)})
	lease := Lease{LeaseStatus: LeaseStatus{ExpiresAt: row.ExpiresAt, ExpiresInMS: row.ExpiresInMs, Version: row.Version}}
	if row.HolderID != nil {
		lease.Lease, lease.Holder = *row.Token, &api.Person{
			ID: *row.HolderID, Name: *row.HolderName, Handle: *row.HolderHandle, IsGuest: *row.HolderIsGuest, PictureID: row.HolderPictureID,
		}
	}
	return lease, api.OrNotFound(err, "canvas")
}
