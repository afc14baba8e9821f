package api

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/klauspost/compress/gzip"
)

// A SharedReply is the beginning of a JSON reply that many callers get, each with a short ending of their own. It is compressed once.
type SharedReply struct {
	text    []byte
	gzipped func() (unfinished []byte, checksum uint32)
}

var gzipWriters = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, 2) // a reply that nobody shares pays for this too
	return w
}}

func NewSharedReply(text []byte) SharedReply {
	return SharedReply{text: text, gzipped: sync.OnceValues(func() ([]byte, uint32) {
		var compressed bytes.Buffer
		w, _ := gzipWriters.Get().(*gzip.Writer)
		defer gzipWriters.Put(w)
		w.Reset(&compressed)
		_, _ = w.Write(text) // a buffer takes everything
		_ = w.Flush()        // ends on a whole byte, so that another block can follow
		return compressed.Bytes(), crc32.ChecksumIEEE(text)
	})}
}

// Size leaves out the compressed form, which usually adds a tenth.
func (r SharedReply) Size() int { return cap(r.text) }

// EndingWith is the output of an operation that sends the reply. The ending must be under 64 KiB.
func (r SharedReply) EndingWith(ending []byte) *huma.StreamResponse {
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		_, w := humago.Unwrap(ctx)
		if acceptsGzip(ctx.Header("Accept-Encoding")) {
			w.Header().Set("Content-Encoding", "gzip")
			compressed := r.gzipEndingWith(ending)
			r = SharedReply{} // only what is written is counted, so a slow reader must not keep the text alive
			writeJSON(w, compressed, nil)
		} else {
			writeJSON(w, r.text, ending)
		}
	}}
}

// gzipEndingWith adds a last block that is not compressed (RFC 1951, 3.2.4), and gzip's trailer (RFC 1952, 2.3.1).
func (r SharedReply) gzipEndingWith(ending []byte) []byte {
	const lastStoredBlock = 1
	unfinished, checksum := r.gzipped()
	header := binary.LittleEndian.AppendUint16([]byte{lastStoredBlock}, uint16(len(ending)))
	header = binary.LittleEndian.AppendUint16(header, ^uint16(len(ending)))
	trailer := binary.LittleEndian.AppendUint32(nil, crc32.Update(checksum, crc32.IEEETable, ending))
	trailer = binary.LittleEndian.AppendUint32(trailer, uint32(len(r.text)+len(ending)))
	return slices.Concat(unfinished, header, ending, trailer)
}

func writeJSON(w http.ResponseWriter, beginning, ending []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(beginning)+len(ending)))
	if _, err := w.Write(beginning); err == nil {
		_, _ = w.Write(ending) // the client may have gone
	}
}

// acceptsGzip knows only a plain offer. One with a weight is left to the middleware that compresses other replies.
func acceptsGzip(header string) bool {
	for coding := range strings.SplitSeq(header, ",") {
		if strings.TrimSpace(coding) == "gzip" {
			return true
		}
	}
	return false
}
