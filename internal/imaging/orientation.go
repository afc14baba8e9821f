package imaging

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
)

// An orientation is what must be done to an image's stored pixels to show it upright.
type orientation struct{ transpose, flipX, flipY bool }

// byExifValue leaves out 1, which is upright.
var byExifValue = map[uint16]orientation{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {transpose: true},
	6: {transpose: true, flipX: true},
	7: {transpose: true, flipX: true, flipY: true},
	8: {transpose: true, flipY: true},
}

// readOrientation takes an image with missing or damaged metadata to be upright.
// It heeds only what browsers do, so that a thumbnail and a size agree with the image as they draw it.
func readOrientation(head []byte, format imagemeta.ImageFormat) (found orientation) {
	if format == imagemeta.WebP {
		return found
	}
	if format == imagemeta.PNG {
		head, _, _ = bytes.Cut(head, []byte("IDAT")) // the pixels, after which it comes too late
	}
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(head), ImageFormat: format, Sources: imagemeta.EXIF,
		ShouldHandleTag: func(tag imagemeta.TagInfo) bool { return tag.Namespace == "IFD0" && tag.Tag == "Orientation" },
		HandleTag: func(tag imagemeta.TagInfo) error {
			value, _ := tag.Value.(uint16)
			found = byExifValue[value]
			return imagemeta.ErrStopWalking
		},
	})
	return found
}

// size turns a stored size into the upright one, or back.
func (o orientation) size(width, height int) (int, int) {
	if o.transpose {
		return height, width
	}
	return width, height
}

func (o orientation) apply(stored *image.RGBA) *image.RGBA {
	if o == (orientation{}) {
		return stored
	}
	width, height := o.size(stored.Rect.Dx(), stored.Rect.Dy())
	upright := image.NewRGBA(image.Rect(0, 0, width, height))
	for storedY := range stored.Rect.Dy() {
		for storedX := range stored.Rect.Dx() {
			x, y := o.size(storedX, storedY)
			if o.flipX {
				x = width - 1 - x
			}
			if o.flipY {
				y = height - 1 - y
			}
			upright.SetRGBA(x, y, stored.RGBAAt(storedX, storedY))
		}
	}
	return upright
}
