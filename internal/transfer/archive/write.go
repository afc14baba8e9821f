// Package archive is the zip that holds a board with its files: board.json, and files/N/NAME for the Nth attachment in that.
package archive

import (
	"archive/zip"
	"compress/flate"
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	boardEntry  = "board.json"
	filesFolder = "files/"
	// Most disks allow a name 255 bytes, and a character takes up to four.
	maxEntryName = 60
)

// A Writer streams an archive. Each entry must be written whole before the next is begun.
type Writer struct {
	zip *zip.Writer
	// Files are wrapped as deflate streams and not compressed, which would gain little for its cost.
	// The zip method for uncompressed entries would not do: some unzippers cannot find the end of a streamed one.
	wrapper *flate.Writer
}

func NewWriter(to io.Writer) *Writer {
	wrapper, _ := flate.NewWriter(nil, flate.NoCompression) // fails only for an unknown level
	return &Writer{zip: zip.NewWriter(to), wrapper: wrapper}
}

// Board must come first.
func (w *Writer) Board() (io.Writer, error) {
	return w.zip.CreateHeader(&zip.FileHeader{Name: boardEntry, Method: zip.Deflate, Modified: time.Now()})
}

func (w *Writer) File(place int, name string, modified time.Time) (io.Writer, error) {
	w.zip.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		w.wrapper.Reset(to)
		return w.wrapper, nil
	})
	return w.zip.CreateHeader(&zip.FileHeader{Name: fmt.Sprint(filesFolder, place, "/", portable(name)), Method: zip.Deflate, Modified: modified})
}

func (w *Writer) Close() error { return w.zip.Close() }

// portable is a name that any system can unpack. The true one is in the JSON.
func portable(name string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\<>:"|?*`, r) {
			return '_'
		}
		return r
	}, name))
	return string(runes[max(0, len(runes)-maxEntryName):])
}
