package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	app "example.com/laneway/internal/server"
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
	ids            *strings.Replacer
	touch          func() error
}

// measureOperations times each operation in companies of three sizes. Each has a database, since some lists are an instance's.
func measureOperations(ctx context.Context, env *environment) ([]measure, error) {
	if err := checkOperationsListed(); err != nil {
		return nil, err
	}
	sizes := []int{1, env.size(10, 2), env.size(100, 4)}
	var companies []company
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
	for i := range companies {
		if err := companies[i].serve(ctx); err != nil {
			return nil, err
		}
	}

	// The writes come afterwards, so that the reads find what was seeded.
	firstWrite := slices.IndexFunc(operations, func(o operation) bool { return o.request[0] != '/' })
	var measures []measure
	for _, part := range [][]operation{operations[:firstWrite], operations[firstWrite:]} {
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

// name tells apart the uses of one operation, by their query or their first body.
func (o operation) name() string {
	first, _, _ := strings.Cut(o.request, " | ")
	if at := strings.IndexAny(first, `?"`); at >= 0 {
		return o.id + " " + strings.NewReplacer(`"`, "", "{", "", "}", "").Replace(first[at+1:])
	}
	return o.id
}

// checkOperationsListed fails on a GET operation that is neither timed nor excused, and on a name that is no operation's.
func checkOperationsListed() error {
	text, err := app.OpenAPI()
	var document struct {
		Paths map[string]map[string]struct {
			ID string `json:"operationId"`
		} `json:"paths"`
	}
	if err := errors.Join(err, json.Unmarshal(text, &document)); err != nil {
		return err
	}
	listed := maps.Clone(untimed)
	for _, o := range operations {
		listed[o.id] = ""
	}
	var faults []error
	for _, methods := range document.Paths {
		for method, o := range methods {
			if _, ok := listed[o.ID]; !ok && method == "get" {
				faults = append(faults, fmt.Errorf("operation_list.go must time %s, or say why not", o.ID))
			}
			delete(listed, o.ID)
		}
	}
	for id := range listed {
		faults = append(faults, fmt.Errorf("operation_list.go names %s, which the API does not have", id))
	}
	return errors.Join(faults...)
}

func seedCompany(ctx context.Context, env *environment, times int) (c company, err error) {
	if _, err := env.db.Exec(ctx, seedSQL+operationsSQL); err != nil {
		return c, err
	}
	var ids map[string]string
	var boardID int64
	var sealingKey []byte
	err = env.db.QueryRow(ctx, `
		SELECT (SELECT jsonb_object_agg(key, value) FROM jsonb_each_text(ids)), (ids -> 'board')::bigint, (SELECT sealing_key FROM secrets)
		FROM pg_temp.seed_company($1, $2) ids`,
		env.teamIDs(), times).Scan(&ids, &boardID, &sealingKey)
	if err = errors.Join(err, env.analyze(ctx)); err != nil {
		return c, fmt.Errorf("seed a company: %w", err)
	}
	var pairs []string
	for name, id := range ids {
		pairs = append(pairs, "{"+name+"}", id)
	}
	c = company{env: env, ids: strings.NewReplacer(pairs...), touch: func() error { return env.touch(ctx, boardID) }}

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

// probe checks only that each request succeeds.
func (c company) probe(o operation) probe {
	take := func() (float64, error) {
		var total time.Duration
		for request := range strings.SplitSeq(c.ids.Replace(o.request), " | ") {
			if request[0] == '/' {
				request = http.MethodGet + " " + request
			}
			method, rest, _ := strings.Cut(request, " ")
			path, body, _ := strings.Cut(rest, " ")
			as := c.owner
			if strings.HasPrefix(path, "/public/") {
				as = c.visitor
			}
			took, err := as.call(method, path, []byte(body), nil)
			if err != nil {
				return 0, err
			}
			total += took
		}
		return milliseconds(total), nil
	}
	if o.id == "viewBoard" {
		return after(c.touch, take)
	}
	return take
}
