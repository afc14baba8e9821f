package imaging

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"

	"github.com/bep/imagemeta"
)

// decodingMemory is the most that decoding takes. It ranges from 1 to 24 bytes for each pixel.
func decodingMemory(head []byte, format imagemeta.ImageFormat, config image.Config) int {
	perPixel := 8.0 // a lossless WebP may be unpacked twice
	switch format {
	case imagemeta.JPEG:
		perPixel = jpegBytesPerPixel(head, config.ColorModel)
	case imagemeta.PNG:
		perPixel = pngBytesPerPixel(head)
	case imagemeta.GIF:
		perPixel = 2
	default:
	}
	return int(math.Ceil(perPixel * float64(config.Width) * float64(config.Height)))
}

func pngBytesPerPixel(head []byte) float64 {
	const depthAt, interlaceAt = 24, 28
	perPixel := 4.0
	if head[depthAt] == 16 {
		perPixel = 8
	}
	if head[interlaceAt] != 0 {
		perPixel *= 2 // its passes are decoded apart, and then merged
	}
	return perPixel
}

func jpegBytesPerPixel(head []byte, model color.Model) float64 {
	perPixel := 8.0 // RGB and CMYK are converted, into a second image
	if model == color.YCbCrModel || model == color.GrayModel {
		perPixel = 3
	}
	return perPixel + 4*heldCoefficients(head)
}

// heldCoefficients is how many a JPEG's decoder keeps for each pixel: one for each sample if the image is progressive.
func heldCoefficients(head []byte) float64 {
	const (
		baseline, extended, progressive = 0xc0, 0xc1, 0xc2
		most                            = 4 // for a header that is not plainly a row of segments
	)
	for rest := head[2:]; len(rest) >= 4 && rest[0] == 0xff; {
		marker, end := rest[1], 2+int(binary.BigEndian.Uint16(rest[2:]))
		hasLength := marker >= 0xc0 && marker < 0xd0 || marker > 0xd9 && marker < 0xff
		switch {
		case !hasLength || end < 4 || end > len(rest):
			return most
		case marker == baseline || marker == extended:
			return 0
		case marker == progressive:
			return samplesPerPixel(rest[:end])
		}
		rest = rest[end:]
	}
	return most
}

// samplesPerPixel reads a frame header, which ends with three bytes for each component. The second has its sampling factors.
func samplesPerPixel(frame []byte) float64 {
	const firstFactorsAt = 11
	samples, pixels := 0, 1
	for at := firstFactorsAt; at < len(frame); at += 3 {
		inBlock := int(frame[at]>>4) * int(frame[at]&0xf)
		samples, pixels = samples+inBlock, max(pixels, inBlock)
	}
	return float64(samples) / float64(pixels)
}
