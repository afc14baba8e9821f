package realtime

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
)

// digestPause is the least time between two digests.
const digestPause = time.Second

// A digest is what has changed on any board since the last one. It serves the screens that show cards of
// several boards, for one query on each instance, however many sockets and boards there are.
type digest struct {
	cards    map[int64][]int64 // by board; nil for a board on which any card may have changed
	auditLog bool
}

// note needs hub.mu held.
func (d *digest) note(s signal) (noted bool) {
	d.auditLog = d.auditLog || s.AuditLog
	boardID, unspecified := s.Automation, false
	if s.Rev != 0 {
		boardID, unspecified = s.Board, s.change().reload
	}
	if boardID == 0 {
		return s.AuditLog
	}
	if d.cards == nil {
		d.cards = map[int64][]int64{}
	}
	if ids, known := d.cards[boardID]; unspecified || known && ids == nil || len(ids) > maxChangedIDs {
		d.cards[boardID] = nil
	} else {
		d.cards[boardID] = union(ids, s.Cards)
	}
	return true
}

func (h *Hub) keepSendingDigests() {
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-h.digestDue:
		}
		began := time.Now()
		h.sendDigest()
		sleep(h.ctx, max(digestPause, min(10*time.Since(began), 5*time.Second)))
	}
}

// sendDigest reads access after the changes, so nothing committed after a removal reaches whoever was removed.
func (h *Hub) sendDigest() {
	h.mu.Lock()
	d, readers := h.digest, map[int64][]*socket{}
	h.digest = digest{}
	for s := range h.digestReaders {
		credential := s.credential.Load()
		readers[credential] = append(readers[credential], s)
	}
	h.mu.Unlock()

	ctx, cancel := context.WithTimeout(h.ctx, 30*time.Second)
	defer cancel()
	rows, err := h.DB.DigestAccess(ctx, dbgen.DigestAccessParams{
		CredentialIDs: slices.Collect(maps.Keys(readers)), BoardIDs: slices.Collect(maps.Keys(d.cards)),
	})
	if err != nil && h.ctx.Err() == nil {
		h.Log.Warn("cannot read who may have a digest", "error", err)
		for _, s := range slices.Concat(slices.Collect(maps.Values(readers))...) {
			s.sendOnce(userChangedFrame) // which stands for anything that was missed
		}
	}
	for _, row := range rows {
		if f := d.frameFor(row); len(f.BoardIDs) > 0 || f.AuditLog {
			data := f.encode()
			for _, s := range readers[row.CredentialID] {
				s.send(data)
			}
		}
	}
}

func (d *digest) frameFor(reader dbgen.DigestAccessRow) frame {
	f := frame{Type: "digest", BoardIDs: union(reader.BoardIDs, nil), CardIDs: []int64{}, AuditLog: d.auditLog && reader.IsAdmin}
	for _, boardID := range f.BoardIDs {
		ids := d.cards[boardID]
		if f.CardIDs = union(f.CardIDs, ids); ids == nil || len(f.CardIDs) > maxChangedIDs {
			f.CardIDs = nil
			break
		}
	}
	return f
}
