package tracker

import "context"

var (
	NearestColor      = nearestColor
	BranchName        = branchName
	KeysIn            = keysIn
	KeysOfPullRequest = keysOfPullRequest
)

// SyncDue does at once what Watch and the jobs would, and reports whether anything was due.
// If ctx ends, the sync run stops dead, as in a killed process: it keeps its lease.
func (t *Trackers) SyncDue(ctx context.Context) (bool, error) {
	due, err := t.db.TrackerClaimDue(ctx, leaseTTL)
	if len(due) == 0 {
		return false, err
	}
	s, err := t.begin(ctx, newClaim(due[0]))
	if err != nil {
		return true, err
	}
	if err = s.pullAndPush(ctx); ctx.Err() != nil {
		return true, nil
	}
	return true, s.finish(ctx, err)
}
