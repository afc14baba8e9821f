package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
)

const (
	minPasswordLength = 8
	maxPasswordLength = 1000
	costFormat        = "m=%d,t=%d,p=%d"
)

// cost is stored with each hash, so it can be raised without locking anyone out.
type cost struct {
	memoryKiB, passes uint32
	lanes             uint8
}

var currentCost = cost{memoryKiB: 19 * 1024, passes: 2, lanes: 1}

func (c cost) derive(password string, salt []byte) []byte {
	// Normalized, since keyboards differ in the code points that they send for an accented letter.
	return argon2.IDKey(norm.NFKC.Bytes([]byte(password)), salt, c.passes, c.memoryKiB, c.lanes, 32)
}

// hashPassword returns an argon2id hash in the PHC string format.
func hashPassword(ctx context.Context, password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < minPasswordLength || length > maxPasswordLength {
		return "", api.Invalid(fmt.Sprintf("A password must have %d to %d characters.", minPasswordLength, maxPasswordLength))
	}
	release, err := hashers.Acquire(ctx, 1)
	if err != nil {
		return "", err
	}
	defer release()

	salt, c, encode := []byte(rand.Text()), currentCost, base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf("$argon2id$v=%d$"+costFormat+"$%s$%s",
		argon2.Version, c.memoryKiB, c.passes, c.lanes, encode(salt), encode(c.derive(password, salt))), nil
}

// passwordMatches takes as long with no usable hash as with one, so that its time
// does not tell which addresses have accounts. The caller holds a hasher.
func passwordMatches(password, hash string) bool {
	c, salt, want, ok := parseHash(hash)
	if !ok {
		c = currentCost
	}
	return subtle.ConstantTimeCompare(c.derive(password, salt), want) == 1 && ok
}

func parseHash(hash string) (c cost, salt, key []byte, ok bool) {
	parts := strings.Split(hash, "$")
	if len(parts) != 6 || parts[1] != "argon2id" {
		return c, nil, nil, false
	}
	_, costErr := fmt.Sscanf(parts[3], costFormat, &c.memoryKiB, &c.passes, &c.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(parts[4])
	key, keyErr := base64.RawStdEncoding.DecodeString(parts[5])
	return c, salt, key, costErr == nil && saltErr == nil && keyErr == nil && c.passes > 0 && c.lanes > 0
}

// hashers bounds the memory and processor time that a flood of sign-ins can take.
var hashers = signInLimit(min(4, runtime.GOMAXPROCS(0)), 10*time.Second)

// signInLimit bounds how many sign-ins run and how many wait, so that a flood of them leaves room for other requests.
func signInLimit(atOnce int, wait time.Duration) *limit.Semaphore {
	return limit.NewSemaphore(limit.Bounds{
		Total: atOnce, Waiting: 128, Wait: wait, Busy: api.Busy("Too many people are signing in. Try again in a moment."),
	})
}
