package filestore

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
)

var errDamaged = errors.New("its bytes do not match its checksum")

// A measuredReader counts and hashes what passes through it.
type measuredReader struct {
	content io.Reader
	hash    hash.Hash
	size    int64
	maxSize int64
	wantSum []byte // if known, a file that differs ends in errDamaged
}

func measure(content io.Reader, maxSize int64) *measuredReader {
	return &measuredReader{content: content, hash: sha256.New(), maxSize: maxSize}
}

func verify(file *Reader) io.Reader {
	return &measuredReader{content: file, hash: sha256.New(), maxSize: file.Size, wantSum: file.SHA256}
}

func (m *measuredReader) Read(buffer []byte) (int, error) {
	n, err := m.content.Read(buffer)
	if m.size += int64(n); m.size > m.maxSize {
		return 0, ErrTooLarge
	}
	m.hash.Write(buffer[:n])
	if errors.Is(err, io.EOF) && m.wantSum != nil && !bytes.Equal(m.sum(), m.wantSum) {
		return 0, errDamaged
	}
	return n, err
}

func (m *measuredReader) sum() []byte { return m.hash.Sum(nil) }
