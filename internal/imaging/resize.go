package imaging

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"time"

	"golang.org/x/image/draw"

	"example.com/laneway/internal/limit"
)

// ErrUnreadable is for a file that is not an image, or is damaged.
var ErrUnreadable = errors.New("the file cannot be read as an image")

const (
	// Two images are decoded at once if each needs at most half of this, and otherwise one.
	memoryBudget = 128 << 20
	// No image that needs more is decoded. It is enough for an ordinary JPEG or PNG of MaxPixels.
	mostMemory = 256 << 20
)

// A Resizer makes upright copies of images, which have none of the original's metadata.
type Resizer struct{ memory *limit.Semaphore }

func NewResizer() *Resizer {
	return &Resizer{memory: limit.NewSemaphore(limit.Bounds{Total: memoryBudget, Waiting: 512, Wait: 40 * time.Second})}
}

type Image struct {
	MediaType string
	Bytes     []byte
}

// Fit shrinks an image, if need be, to fit a box.
func (r *Resizer) Fit(ctx context.Context, file io.ReadSeeker, maxWidth, maxHeight int) (Image, error) {
	return r.resize(ctx, file, func(source image.Image, o orientation) *image.RGBA {
		boxWidth, boxHeight := o.size(maxWidth, maxHeight)
		width, height := float64(source.Bounds().Dx()), float64(source.Bounds().Dy())
		factor := min(1, float64(boxWidth)/width, float64(boxHeight)/height)
		return scale(source, source.Bounds(), max(1, int(math.Round(width*factor))), max(1, int(math.Round(height*factor))))
	})
}

// Square scales the square in the middle of an image to this side.
func (r *Resizer) Square(ctx context.Context, file io.ReadSeeker, side int) (Image, error) {
	return r.resize(ctx, file, func(source image.Image, _ orientation) *image.RGBA {
		whole := source.Bounds()
		shorter := min(whole.Dx(), whole.Dy())
		corner := whole.Min.Add(image.Pt(whole.Dx()-shorter, whole.Dy()-shorter).Div(2))
		return scale(source, image.Rect(0, 0, shorter, shorter).Add(corner), side, side)
	})
}

func (r *Resizer) resize(ctx context.Context, file io.ReadSeeker, shrink func(image.Image, orientation) *image.RGBA) (Image, error) {
	info, err := r.inspect(ctx, file)
	if err != nil {
		return Image{}, err
	}
	if info.Width == 0 {
		return Image{}, ErrUnreadable
	}
	if info.memory > mostMemory {
		return Image{}, ErrTooLarge
	}
	release, err := r.memory.Acquire(ctx, max(info.memory, memoryBudget/2))
	if err != nil {
		return Image{}, err
	}
	defer release()

	source, err := decode(file)
	if err != nil {
		return Image{}, err
	}
	return encode(info.orientation.apply(shrink(source, info.orientation)))
}

// inspect counts the header that it reads, since a page may ask for a hundred thumbnails at once.
func (r *Resizer) inspect(ctx context.Context, file io.ReadSeeker) (Info, error) {
	release, err := r.memory.Acquire(ctx, maxHeader)
	if err != nil {
		return Info{}, err
	}
	defer release()
	return Inspect(file)
}

// decode tells a damaged image from a file that could not be fetched, which is worth another try.
func decode(file io.ReadSeeker) (image.Image, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	watched := &watchedReader{Reader: file}
	source, _, err := image.Decode(bufio.NewReader(watched))
	switch {
	case watched.failure != nil:
		return nil, watched.failure
	case err != nil || source.Bounds().Empty():
		return nil, ErrUnreadable
	}
	return source, nil
}

type watchedReader struct {
	io.Reader

	failure error
}

func (r *watchedReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		r.failure = err
	}
	return n, err
}

// scale gets near the size by sampling, since the good filter needs 32 bytes for each pixel of width by the source's height.
func scale(source image.Image, part image.Rectangle, width, height int) *image.RGBA {
	if part.Dx() > 2*width || part.Dy() > 2*height {
		rough := image.NewRGBA(image.Rect(0, 0, 2*width, 2*height))
		draw.ApproxBiLinear.Scale(rough, rough.Rect, source, part, draw.Src, nil)
		source, part = rough, rough.Rect
	}
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.CatmullRom.Scale(scaled, scaled.Rect, source, part, draw.Src, nil)
	return scaled
}

func encode(picture *image.RGBA) (Image, error) {
	var encoded bytes.Buffer
	if picture.Opaque() {
		err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
		return Image{MediaType: "image/jpeg", Bytes: encoded.Bytes()}, err
	}
	err := png.Encode(&encoded, picture)
	return Image{MediaType: "image/png", Bytes: encoded.Bytes()}, err
}
