// Package imaging tells which files are images that are safe to show, and makes small copies of them.
package imaging

import (
	"bytes"
	"errors"
	"image"
	"io"
	"net/http"
	"strings"

	"github.com/bep/imagemeta"

	_ "image/gif" // likewise

	_ "golang.org/x/image/webp" // for image.Decode
)

const (
	// MaxPixels is the most that an image may have, to be shown.
	MaxPixels = 52_000_000
	// A larger image is kept as a plain file, unless it has more pixels than this for each byte.
	maxPixelsPerByte = 50
	// An image of more than largePixels is costly to decode, and none but a blank one is packed tighter than this.
	largePixels, blankPixelsPerByte = 16_000_000, 2000
	// An image's size and orientation must be within this many bytes of its start.
	maxHeader = 4 << 20
)

// ErrTooLarge is for a small file that would unpack into a huge image, and for an image that takes too much memory to resize.
var ErrTooLarge = errors.New("the image has too many pixels")

// These are the types that browsers draw, and that can hold no script.
var formats = map[string]imagemeta.ImageFormat{
	"image/png": imagemeta.PNG, "image/jpeg": imagemeta.JPEG, "image/gif": imagemeta.GIF, "image/webp": imagemeta.WebP,
}

// Info is what a file's bytes say of it.
type Info struct {
	MediaType string
	// Width and Height are those of the upright image, and zero for a file that must not be shown inline.
	Width, Height int

	orientation orientation
	memory      int // that decoding takes, at most
}

// Inspect reads only the start of the file, and decodes no pixels.
func Inspect(file io.ReadSeeker) (Info, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return Info{}, err
	}
	head, err := readStart(file, min(size, 512))
	if err != nil {
		return Info{}, err
	}
	var info Info
	info.MediaType, _, _ = strings.Cut(http.DetectContentType(head), ";")
	format, ok := formats[info.MediaType]
	if !ok {
		return info, nil
	}
	if head, err = readStart(file, min(size, maxHeader)); err != nil {
		return Info{}, err
	}

	config, _, err := image.DecodeConfig(bytes.NewReader(head))
	switch pixels := float64(config.Width) * float64(config.Height); {
	case pixels > MaxPixels && pixels > maxPixelsPerByte*float64(size), pixels > largePixels && pixels > blankPixelsPerByte*float64(size):
		return Info{}, ErrTooLarge
	case err != nil, pixels == 0, pixels > MaxPixels:
		return info, nil
	}
	info.orientation = readOrientation(head, format)
	info.Width, info.Height = info.orientation.size(config.Width, config.Height)
	info.memory = decodingMemory(head, format, config)
	return info, nil
}

func readStart(file io.ReadSeeker, length int64) ([]byte, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	start := make([]byte, length)
	_, err := io.ReadFull(file, start)
	return start, err
}
