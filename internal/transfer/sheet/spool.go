package sheet

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"example.com/laneway/internal/tempfile"
	"example.com/laneway/internal/transfer/draft"
)

// A spool lets a stream be read several times without being held in memory. It takes
// no more of the stream than its furthest reader has asked for.
type spool struct {
	source io.Reader
	file   tempfile.File
	size   int64
	lines  int
	err    error // that ended the source
}

func newSpool(source io.Reader) (*spool, error) {
	file, err := tempfile.New()
	if err != nil {
		return nil, err
	}
	return &spool{source: transform.NewReader(source, &lineEnds{}), file: file}, nil
}

// fromStart makes earlier readers invalid.
func (s *spool) fromStart() io.Reader {
	return io.MultiReader(io.NewSectionReader(s.file, 0, s.size), s)
}

func (s *spool) Read(buffer []byte) (n int, _ error) {
	if s.err != nil {
		return 0, s.err
	}
	n, s.err = s.source.Read(buffer)
	s.size, s.lines = s.size+int64(n), s.lines+bytes.Count(buffer[:n], []byte{'\n'})
	if _, err := s.file.Write(buffer[:n]); err != nil {
		s.err = err
	} else if errors.Is(s.err, encoding.ErrInvalidUTF8) {
		s.err = draft.Unreadable("Line %d is not UTF-8 text. Choose the file's encoding (Excel on Windows often saves windows-1252), "+
			"or save it again as CSV UTF-8.", s.lines+1)
	}
	return n, s.err
}

// lineEnds turns CR and CRLF into LF.
type lineEnds struct{ afterCR bool }

func (l *lineEnds) Reset() { l.afterCR = false }

func (l *lineEnds) Transform(to, from []byte, _ bool) (written, read int, err error) {
	for ; read < len(from); read++ {
		if written == len(to) {
			return written, read, transform.ErrShortDst
		}
		b, skip := from[read], l.afterCR && from[read] == '\n'
		if l.afterCR = b == '\r'; l.afterCR {
			b = '\n'
		}
		if !skip {
			to[written] = b
			written++
		}
	}
	return written, read, nil
}
