package draft

import (
	"bytes"
	"encoding/binary"

	"example.com/laneway/internal/tempfile"
)

// textInMemory is how many bytes of a board's descriptions and comments Offload keeps in memory.
const textInMemory = 16 << 20

// An overflow is the temporary file that holds the rest. It has no name, and is closed when its board is garbage
// collected.
type overflow struct {
	file tempfile.File
	size int64
	seen int // bytes of text, wherever they are now
}

// An extent is a card's part of the overflow. It is empty while the card's texts are in memory.
type extent struct{ offset, length int64 }

// Offload may move a card's description and comments to disk, to bound the memory of a large
// import. From then on they can be read or changed only inside WithTexts.
func (b *Board) Offload(card *Card) (err error) {
	o := &b.overflow
	if o.seen += card.TextBytes(); o.seen <= textInMemory {
		return nil
	}
	if o.file.File == nil {
		if o.file, err = tempfile.New(); err != nil {
			return err
		}
	}
	return o.store(card, card.takeTexts())
}

// WithTexts runs fn with the card's texts in place.
func (b *Board) WithTexts(card *Card, fn func()) error {
	if card.offloaded.length == 0 {
		fn()
		return nil
	}
	before := make([]byte, card.offloaded.length)
	if _, err := b.overflow.file.ReadAt(before, card.offloaded.offset); err != nil {
		return err
	}
	rest := before
	for _, text := range card.texts() {
		end := 4 + binary.BigEndian.Uint32(rest)
		*text, rest = string(rest[4:end]), rest[end:]
	}
	fn()
	if after := card.takeTexts(); !bytes.Equal(before, after) {
		return b.overflow.store(card, after)
	}
	return nil
}

func (o *overflow) store(card *Card, texts []byte) error {
	_, err := o.file.WriteAt(texts, o.size)
	card.offloaded = extent{o.size, int64(len(texts))}
	o.size += card.offloaded.length
	return err
}

// takeTexts empties the card's texts, and returns them encoded, each prefixed with its length.
func (c *Card) takeTexts() (encoded []byte) {
	for _, text := range c.texts() {
		encoded = append(binary.BigEndian.AppendUint32(encoded, uint32(len(*text))), *text...)
		*text = ""
	}
	return encoded
}

// TextBytes is the size of the card's description and comments, if they are in place.
func (c *Card) TextBytes() (size int) {
	for _, text := range c.texts() {
		size += len(*text)
	}
	return size
}

func (c *Card) texts() []*string {
	texts := []*string{&c.Description}
	for i := range c.Comments {
		texts = append(texts, &c.Comments[i].Body)
	}
	return texts
}
