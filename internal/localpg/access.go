package localpg

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"syscall"
)

// accessRules is pg_hba.conf. No login is trusted, so that an analyst cannot become the owner by
// giving another name, even where the socket is shared through a tunnel or with a container.
const accessRules = `# Laneway writes this file each time it starts.
local all all scram-sha-256
host all ` + role + `,` + superuser + ` all reject
host ` + database + ` all all scram-sha-256
`

// newPassword stores a password for the owner and the superuser of a cluster yet to be made.
func (f folder) newPassword() (string, error) {
	password := rand.Text()
	return password, f.writeFile(passwordName, password)
}

func (f folder) password() (string, error) {
	file, err := os.OpenFile(f.join(passwordName), os.O_RDONLY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return "", err
	}
	defer release(file)
	password, err := io.ReadAll(file)
	return string(password), err
}

func (f folder) writeFile(name, text string) error {
	file, err := f.openFile(name, os.O_WRONLY|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}
