package jsonfile

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strconv"

	"example.com/laneway/internal/tempfile"
	"example.com/laneway/internal/transfer/draft"
)

// Embedded passes JSON through, but moves the base64 strings under one key to the disk, so that no file is held in memory.
// Each is replaced by a short string, which Content takes. The temporary file is closed when it is garbage collected.
type Embedded struct {
	source   *bufio.Reader
	key      []byte // with its closing quote
	afterKey bool
	pending  []byte
	err      error

	spool tempfile.File
	size  int64
	files map[string]*draft.Content
}

func NewEmbedded(source io.Reader, key string) *Embedded {
	return &Embedded{source: bufio.NewReader(source), key: []byte(key + `"`), files: map[string]*draft.Content{}}
}

// Content is nil for what was empty or not base64.
func (e *Embedded) Content(reference string) *draft.Content { return e.files[reference] }

func (e *Embedded) Read(buffer []byte) (int, error) {
	if len(e.pending) == 0 && e.err == nil {
		e.pending, e.err = e.next()
	}
	n := copy(buffer, e.pending)
	if e.pending = e.pending[n:]; n > 0 {
		return n, nil
	}
	return 0, e.err
}

// next goes from quote to quote. Inside a string every quote follows a backslash, so only a real key looks like one.
func (e *Embedded) next() ([]byte, error) {
	piece, err := e.source.ReadSlice('"')
	startsValue := e.afterKey && err == nil && string(bytes.TrimSpace(piece[:len(piece)-1])) == ":"
	if e.afterKey = bytes.Equal(piece, e.key); startsValue {
		reference, err := e.store()
		return []byte(`:"` + reference + `"`), err
	} else if errors.Is(err, bufio.ErrBufferFull) {
		err = nil
	}
	return piece, err
}

func (e *Embedded) store() (reference string, err error) {
	if e.spool.File == nil {
		if e.spool, err = tempfile.New(); err != nil {
			return "", err
		}
	}
	text, start := &stringReader{source: e.source}, e.size
	size, err := io.Copy(io.NewOffsetWriter(e.spool, start), base64.NewDecoder(base64.StdEncoding, text))
	if _, corrupt := errors.AsType[base64.CorruptInputError](err); corrupt || errors.Is(err, io.ErrUnexpectedEOF) {
		size, err = 0, nil
	}
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	if err != nil || size == 0 || len(e.files) == draft.MaxAttachments {
		return "", err
	}
	reference, e.size = strconv.Itoa(len(e.files)+1), start+size
	e.files[reference] = &draft.Content{Size: size, Open: func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(e.spool, start, size)), nil
	}}
	return reference, nil
}

// A stringReader reads to the end of a JSON string. It undoes the one escape that base64 can have, which is PHP's of a slash.
type stringReader struct {
	source *bufio.Reader
	ended  bool
}

func (s *stringReader) Read(buffer []byte) (n int, err error) {
	for ; n < len(buffer) && !s.ended; n++ {
		c, err := s.source.ReadByte()
		if err == nil && c == '"' {
			s.ended = true
			break
		} else if c == '\\' {
			if c, err = s.source.ReadByte(); c != '/' {
				c = '\\'
			}
		}
		if err != nil {
			return n, err
		}
		buffer[n] = c
	}
	if s.ended {
		return n, io.EOF
	}
	return n, nil
}
