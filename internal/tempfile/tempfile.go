// Package tempfile gives files that are passing through room on disk.
package tempfile

import "os"

type File struct{ *os.File }

func New() (File, error) {
	file, err := os.CreateTemp("", "laneway-")
	if err == nil {
		_ = os.Remove(file.Name()) // where the system allows it, so that not even a crash leaves it behind
	}
	return File{file}, err
}

func (f File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}
