package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math/rand/v2"
	"net/http"

	"golang.org/x/sync/errgroup"
)

const simultaneousUploads = 20

func measureFiles(ctx context.Context, env *environment) ([]measure, error) {
	covers, err := env.compareCovers(ctx)
	if err != nil {
		return nil, err
	}
	boards, err := env.seedBoards(ctx, simultaneousUploads)
	if err != nil {
		return covers, err
	}
	size := int64(env.size(100, 5)) << 20
	var growth []measure
	during, err := env.measureDuring(ctx, boards, []heavyAction{{
		name: sprintf("%d uploads of %d MiB", simultaneousUploads, size>>20),
		run: func(ctx context.Context, t *actionEnv) error {
			before, err := t.instance.memory("VmRSS")
			if err == nil {
				err = t.uploadAtOnce(ctx, size)
			}
			peak, peakErr := t.instance.memory("VmHWM")
			growth = []measure{{name: "  memory added", value: (peak - before) / 1024, unit: "MiB", target: under(150)}}
			return errors.Join(err, peakErr)
		},
	}})
	return append(append(during, growth...), covers...), err
}

// uploadAtOnce has a different user attach a file to each card, and checks what was stored.
func (t *actionEnv) uploadAtOnce(ctx context.Context, size int64) error {
	block := make([]byte, 1<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(block)
	content := func() io.Reader {
		blocks := make([]io.Reader, size>>20)
		for i := range blocks {
			blocks[i] = bytes.NewReader(block)
		}
		return io.MultiReader(blocks...)
	}
	hash := sha256.New()
	_, _ = io.Copy(hash, content())

	uploaders, err := t.addUsers(ctx, simultaneousUploads)
	if err == nil {
		err = t.addMembers(ctx, t.boards[0], "editor", uploaders)
	}
	if err != nil {
		return err
	}
	var uploads errgroup.Group
	for i, uploader := range uploaders {
		uploads.Go(func() error {
			_, err := t.instance.attach(ctx, uploader, t.boards[0].cards[i].ID, content(), size)
			return err
		})
	}
	if err := uploads.Wait(); err != nil {
		return err
	}
	var whole int
	err = t.db.QueryRow(ctx, `
		SELECT count(*) FROM files f WHERE sha256 = $1 AND $2 = (SELECT sum(length(data)) FROM file_chunks WHERE file_id = f.id)`,
		hash.Sum(nil), size).Scan(&whole)
	if err == nil && whole != simultaneousUploads {
		err = fmt.Errorf("%d of the files were stored whole", whole)
	}
	return err
}

// attach streams its body, which a client would hold in memory.
func (s server) attach(ctx context.Context, as user, cardID int64, content io.Reader, size int64) (id int64, err error) {
	url := fmt.Sprintf("http://%s/api/v1/cards/%d/attachments?name=file", s.address, cardID)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, content)
	if err != nil {
		return 0, err
	}
	request.ContentLength, request.Close = size, true
	request.Header.Set("Authorization", "Bearer "+as.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		return 0, fmt.Errorf("an upload answered %s", response.Status)
	}
	var attached struct {
		ID int64 `json:"id"`
	}
	err = json.NewDecoder(response.Body).Decode(&attached)
	return attached.ID, err
}

// compareCovers opens a board on which every card has a cover, and one like it on which none has.
func (env *environment) compareCovers(ctx context.Context) ([]measure, error) {
	defer env.cleanUp()
	cards := env.size(cardsPerBoard, 100)
	boards, err := env.seedBoards(ctx, cards, cards)
	if err != nil {
		return nil, err
	}
	plain, covered := boards[0], boards[1]
	instance, err := env.serve(ctx)
	if err != nil {
		return nil, err
	}
	if err := env.addCovers(ctx, instance, covered); err != nil {
		return nil, err
	}
	owner, err := env.connect(ctx, instance, env.team[0])
	if err != nil {
		return nil, err
	}
	opening := open(owner, covered, "", cards)
	if _, err := opening(); err != nil {
		return nil, err
	}
	if shown := bytes.Count(owner.buffer.Bytes(), []byte(`"cover_id":`)); shown != min(cards, pageSize*len(covered.columns)) {
		return nil, fmt.Errorf("the board opens with %d covers", shown)
	}
	return env.compare(
		trial{name: "no covers", probe: open(owner, plain, "", cards)},
		trial{name: sprintf("open %d cards with covers", cards), probe: opening, target: atMost(1.2)},
	)
}

// addCovers uploads one picture, which the cards then share.
func (env *environment) addCovers(ctx context.Context, instance server, b *board) error {
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, image.NewGray(image.Rect(0, 0, 1200, 800)), nil); err != nil {
		return err
	}
	id, err := instance.attach(ctx, env.team[0], b.cards[0].ID, &picture, int64(picture.Len()))
	if err != nil {
		return err
	}
	_, err = env.db.Exec(ctx, `
		INSERT INTO attachments (board_id, card_id, file_id, name, media_type, size, width, height, is_cover)
		SELECT c.board_id, c.id, a.file_id, a.name, a.media_type, a.size, a.width, a.height, true
		FROM attachments a JOIN cards c USING (board_id) WHERE a.id = $1`, id)
	return errors.Join(err, env.analyze(ctx))
}
