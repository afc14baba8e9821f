package testkit

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"net/url"
	"testing"

	"example.com/laneway/internal/attachment"
)

func (c *Client) Attach(cardID int64, name string, content []byte) attachment.Attachment {
	c.T.Helper()
	return Call[attachment.Attachment](c, fmt.Sprintf("POST /cards/%d/attachments?name=%s", cardID, url.QueryEscape(name)), content)
}

// PNG is a black image.
func PNG(t testing.TB, width, height int) []byte {
	t.Helper()
	var encoded bytes.Buffer
	Check(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))))
	return encoded.Bytes()
}

// HugePNG is a few bytes, whose header claims a square with this side.
func HugePNG(t testing.TB, side uint32) []byte {
	t.Helper()
	file := PNG(t, 1, 1)
	binary.BigEndian.PutUint32(file[16:], side)
	binary.BigEndian.PutUint32(file[20:], side)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}
