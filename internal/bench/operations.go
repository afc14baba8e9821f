package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/vault"
)

//go:embed operations.sql
var operationsSQL string

// linkSecret is that of the public link that operations.sql makes.
const linkSecret = "link"

// A company is one database that operations.sql filled, and an instance on it.
type company struct {
	env            *environment
	owner, visitor *client
	words          map[string]any // what operation.request's braces stand for
	requests       int
	touch          func() error
}

// measureOperations times each operation in companies of three sizes. Each has a database, since some lists are an instance's.
func measureOperations(ctx context.Context, env *environment) ([]measure, error) {
	sizes := []int{1, env.size(10, 2), env.size(100, 4)}
	var companies []*company
	for _, times := range sizes {
		own, err := env.cluster.environment(ctx, fmt.Sprint("operations_", times))
		if err != nil {
			return nil, err
		}
		defer own.cleanUp()
		c, err := seedCompany(ctx, own, times)
		if err != nil {
			return nil, err
		}
		companies = append(companies, c)
	}
	for _, c := range companies {
		if err := c.serve(ctx); err != nil {
			return nil, err
		}
	}

	// The writes come afterwards, so that the reads find what was seeded.
	var measures []measure
	for _, part := range [][]operation{reads, writes} {
		var probes []probe
		for _, o := range part {
			for _, c := range companies {
				probes = append(probes, c.probe(o))
			}
		}
		times, err := medians(env.size(2, 0), env.size(7, 1), probes...)
		if err != nil {
			return measures, err
		}
		for i, o := range part {
			usual, larger, largest := times[3*i], times[3*i+1], times[3*i+2]
			m := measure{
				name: o.name(), value: largest, unit: "ms", reference: usual, target: atMost(3),
				against: fmt.Sprintf("usual size; %.1f× at %d times it", larger/usual, sizes[1]),
			}
			if o.grows != "" {
				m.name, m.target = m.name+": "+o.grows, target{}
			}
			measures = append(measures, m)
		}
	}
	return measures, nil
}

// name tells apart the uses of one operation, by their query, their body or else their path.
func (o operation) name() string {
	const longest = 50
	_, path, body := splitRequest(o.request)
	_, query, _ := strings.Cut(path, "?")
	detail := strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(cmp.Or(query, body, placeholder.FindString(path)))
	return strings.TrimSpace(fmt.Sprintf("%s %.*s", o.id, longest, detail))
}

func splitRequest(request string) (method, path, body string) {
	if request[0] == '/' {
		return http.MethodGet, request, ""
	}
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ = strings.Cut(rest, " ")
	return method, path, body
}

func seedCompany(ctx context.Context, env *environment, times int) (*company, error) {
	c := &company{env: env}
	if _, err := env.db.Exec(ctx, seedSQL+operationsSQL); err != nil {
		return c, err
	}
	var boardID int64
	var sealingKey []byte
	err := env.db.QueryRow(ctx, `
		SELECT (SELECT jsonb_object_agg(key, value) FROM jsonb_each_text(ids)), (ids -> 'board')::bigint, (SELECT sealing_key FROM secrets)
		FROM pg_temp.seed_company($1, $2) ids`,
		env.teamIDs(), times).Scan(&c.words, &boardID, &sealingKey)
	if err = errors.Join(err, env.analyze(ctx)); err != nil {
		return c, fmt.Errorf("seed a company: %w", err)
	}
	c.touch = func() error { return env.touch(ctx, boardID) }

	// Or the server would warn of secrets that it cannot read.
	secrets := vault.New(sealingKey, "", "")
	_, err = env.db.Exec(ctx, "WITH hooks AS (UPDATE webhooks SET sealed_secret = $1) UPDATE public_links SET sealed_secret = $2",
		secrets.Seal(vault.WebhookScope(boardID), "secret"), secrets.Seal(vault.PublicLinkScope(boardID), linkSecret))
	return c, err
}

func (c *company) serve(ctx context.Context) error {
	instance, err := c.env.serve(ctx)
	if err != nil {
		return err
	}
	if c.owner, err = c.env.connectForLater(ctx, instance, c.env.team[0]); err != nil {
		return err
	}
	c.visitor, err = c.env.connectForLater(ctx, instance, user{token: linkSecret})
	return err
}

// probe checks only that the request succeeds.
func (c *company) probe(o operation) probe {
	take := func() (float64, error) {
		request, err := c.fill(o.request)
		if err != nil {
			return 0, err
		}
		method, path, body := splitRequest(request)
		as := c.owner
		if strings.HasPrefix(path, "/public/") {
			as = c.visitor
		}
		took, err := as.call(method, path, []byte(body), nil)
		c.words[o.id] = json.RawMessage(bytes.Clone(as.buffer.Bytes()))
		return milliseconds(took), err
	}
	if o.id == "viewBoard" {
		return after(c.touch, take)
	}
	return take
}

var placeholder = regexp.MustCompile(`\{[\w.]+\}`)

// dot is a GIF of one pixel.
const dot = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func (c *company) fill(request string) (filled string, err error) {
	c.requests++
	c.words["n"], c.words["image"] = c.requests, dot
	filled = placeholder.ReplaceAllStringFunc(request, func(word string) string {
		switch value := follow(c.words, strings.Split(strings.Trim(word, "{}"), ".")).(type) {
		case nil:
			err = fmt.Errorf("%s: nothing stands for %s", request, word)
			return ""
		case string:
			return value
		default:
			return string(api.JSON(value))
		}
	})
	return filled, err
}

// follow goes into a JSON value by keys and indexes. It gives nil if there is no such part.
func follow(value any, path []string) any {
	for _, step := range path {
		if reply, ok := value.(json.RawMessage); ok && json.Unmarshal(reply, &value) != nil {
			return nil
		}
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[step]
		if i, err := strconv.Atoi(step); err == nil && i < len(list) {
			value = list[i]
		}
	}
	return value
}
