package imaging_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"testing"

	"example.com/laneway/internal/imaging"
	"example.com/laneway/internal/testkit"
)

// photo is 80 by 40 as stored, black but for a white quarter at the top left, with this EXIF orientation.
func photo(t testing.TB, orientation byte) []byte {
	picture := image.NewGray(image.Rect(0, 0, 80, 40))
	draw.Draw(picture, image.Rect(0, 0, 40, 20), image.White, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	testkit.Check(t, jpeg.Encode(&encoded, picture, nil))
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
	return slices.Concat(encoded.Bytes()[:2], exif, []byte{orientation, 0, 0, 0, 0, 0, 0}, encoded.Bytes()[2:])
}

func decode(t *testing.T, small imaging.Image, err error) image.Image {
	t.Helper()
	testkit.Check(t, err)
	picture, _, err := image.Decode(bytes.NewReader(small.Bytes))
	testkit.Check(t, err)
	return picture
}

func whiteCorners(picture image.Image) (corners []string) {
	right, bottom := picture.Bounds().Dx()-1, picture.Bounds().Dy()-1
	for name, at := range map[string]image.Point{"top left": {0, 0}, "top right": {right, 0}, "bottom left": {0, bottom}, "bottom right": {right, bottom}} {
		if red, _, _, _ := picture.At(at.X, at.Y).RGBA(); red > 0x8000 {
			corners = append(corners, name)
		}
	}
	return corners
}

func TestCopiesAreUprightAndHaveNoMetadata(t *testing.T) {
	resizer := imaging.NewResizer()
	for orientation, corner := range map[byte]string{
		1: "top left", 2: "top right", 3: "bottom right", 4: "bottom left", 5: "top left", 6: "top right", 7: "bottom right", 8: "bottom left",
	} {
		file, size, fitted := bytes.NewReader(photo(t, orientation)), image.Pt(80, 40), image.Pt(16, 8)
		if orientation >= 5 {
			size, fitted = image.Pt(40, 80), image.Pt(16, 32)
		}
		info, err := imaging.Inspect(file)
		testkit.Check(t, err)
		testkit.Equal(t, "the upright size", image.Pt(info.Width, info.Height), size)

		small, err := resizer.Fit(t.Context(), file, 16, 100)
		picture := decode(t, small, err)
		testkit.Equal(t, "the thumbnail", []any{orientation, picture.Bounds().Size(), whiteCorners(picture)}, []any{orientation, fitted, []string{corner}})
		small, err = resizer.Square(t.Context(), file, 32)
		testkit.Equal(t, "the square", whiteCorners(decode(t, small, err)), []string{corner})
		testkit.Equal(t, "has EXIF", bytes.Contains(small.Bytes, []byte("Exif")), false)
	}
}

func TestAnImageIsTurnedOnlyIfBrowsersTurnIt(t *testing.T) {
	const turnRight = "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	chunk := []byte("\x00\x00\x00\x1aeXIf" + turnRight)
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	plain := testkit.PNG(t, 80, 40)
	for name, c := range map[string]struct {
		file  []byte
		width int
	}{
		"a PNG that says so first": {slices.Concat(plain[:33], chunk, plain[33:]), 40},
		"a PNG that says so last":  {slices.Concat(plain[:len(plain)-12], chunk, plain[len(plain)-12:]), 80},
		"a WebP":                   {[]byte("RIFF\x38\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x08\x00\x00\x00\x4f\x00\x00\x27\x00\x00EXIF\x1a\x00\x00\x00" + turnRight), 80},
	} {
		info, err := imaging.Inspect(bytes.NewReader(c.file))
		testkit.Equal(t, name, []any{info.Width, err}, []any{c.width, nil})
	}
}

func TestASmallImageKeepsItsSizeAndTransparency(t *testing.T) {
	var file bytes.Buffer
	testkit.Check(t, png.Encode(&file, image.NewNRGBA(image.Rect(0, 0, 3, 2))))
	small, err := imaging.NewResizer().Fit(t.Context(), bytes.NewReader(file.Bytes()), 100, 100)
	picture := decode(t, small, err)
	testkit.Equal(t, "the copy", []any{small.MediaType, picture.Bounds().Size(), picture.At(0, 0)}, []any{"image/png", image.Pt(3, 2), color.NRGBA{}})
}

func TestAHugeImageIsNeverDecoded(t *testing.T) {
	for _, side := range []uint32{7000, 30_000} {
		_, err := imaging.Inspect(bytes.NewReader(testkit.HugePNG(t, side)))
		testkit.Equal(t, "a tiny file is refused", errors.Is(err, imaging.ErrTooLarge), true)
	}
	screenshot, err := imaging.Inspect(bytes.NewReader(append(testkit.HugePNG(t, 7000), make([]byte, 100<<10)...)))
	testkit.Equal(t, "a well packed one is shown", []any{screenshot.Width, err}, []any{7000, nil})

	scan := bytes.NewReader(append(testkit.HugePNG(t, 30_000), make([]byte, 20<<20)...))
	info, err := imaging.Inspect(scan)
	testkit.Equal(t, "a large one is a plain file", []any{info.MediaType, info.Width, err}, []any{"image/png", 0, nil})
	_, err = imaging.NewResizer().Fit(t.Context(), scan, 10, 10)
	testkit.Equal(t, "which has no thumbnail", errors.Is(err, imaging.ErrUnreadable), true)
}

// jpegHeader starts a colour JPEG of 6,000 pixels by this height, and pads it so that it is not too tightly packed.
func jpegHeader(frame, lumaSampling byte, height uint16) []byte {
	return slices.Concat(
		[]byte("\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"),
		binary.BigEndian.AppendUint16([]byte{0xff, frame, 0, 17, 8}, height), binary.BigEndian.AppendUint16(nil, 6000),
		[]byte{3, 1, lumaSampling, 0, 2, 0x11, 0, 3, 0x11, 0}, make([]byte, 32<<10))
}

func TestAnImageThatNeedsTooMuchMemoryIsShownButNotDecoded(t *testing.T) {
	const baseline, progressive = 0xc0, 0xc2
	// These have no pixels, so one that is decoded is found unreadable.
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"51 megapixels":                   {jpegHeader(baseline, 0x11, 8500), imaging.ErrUnreadable},
		"51, progressive":                 {jpegHeader(progressive, 0x22, 8500), imaging.ErrTooLarge},
		"24, progressive":                 {jpegHeader(progressive, 0x22, 4000), imaging.ErrUnreadable},
		"24, progressive, in full colour": {jpegHeader(progressive, 0x11, 4000), imaging.ErrTooLarge},
	} {
		info, err := imaging.Inspect(bytes.NewReader(c.file))
		testkit.Equal(t, name+" is shown", []any{info.Width, err}, []any{6000, nil})
		_, err = imaging.NewResizer().Fit(t.Context(), bytes.NewReader(c.file), 10, 10)
		testkit.Equal(t, name, errors.Is(err, c.want), true)
	}
}

func FuzzInspect(f *testing.F) {
	f.Add(photo(f, 6))
	f.Add(jpegHeader(0xc2, 0x22, 10)[:64])
	f.Add(testkit.PNG(f, 2, 2))
	f.Fuzz(func(t *testing.T, file []byte) {
		if info, _ := imaging.Inspect(bytes.NewReader(file)); info.Width*info.Height > imaging.MaxPixels {
			t.Errorf("an image of %d by %d would be shown", info.Width, info.Height)
		}
	})
}

// failingLater is a file whose store goes away after some reads.
type failingLater struct {
	io.ReadSeeker

	reads int
}

func (f *failingLater) Read(buffer []byte) (int, error) {
	if f.reads--; f.reads < 0 {
		return 0, io.ErrClosedPipe
	}
	return f.ReadSeeker.Read(buffer)
}

func TestAFailedReadIsNotADamagedImage(t *testing.T) {
	for reads := range 3 {
		_, err := imaging.NewResizer().Fit(t.Context(), &failingLater{bytes.NewReader(photo(t, 1)), reads}, 10, 10)
		testkit.Equal(t, "the error is the store's", errors.Is(err, io.ErrClosedPipe), true)
	}
}
