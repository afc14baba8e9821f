package faults

import (
	"fmt"

	"example.com/laneway/internal/canvas"
)

func (c client) newCanvas(on *instance, board int64) int64 {
	key := c.newName()
	made := &creation{by: c, request: request{"new canvas", fmt.Sprintf("POST /boards/%d/canvases", board), JSON{"title": key}, key}}
	id := made.settle(on)
	c.canvases.add(id, made.request, made.last, func(canvasState) []canvasState { return []canvasState{{Version: 1, Title: key}} })
	return id
}

// A drawer is one client at one canvas. It keeps its token and version after they have gone stale.
type drawer struct {
	client

	canvas  int64
	lease   string
	version int64
	holds   bool // as far as it knows
}

func (d *drawer) take(on *instance) reply {
	req := request{kind: "take lease", route: fmt.Sprintf("POST /canvases/%d/lease", d.canvas), body: JSON{"lease": d.lease}}
	rep, sent, given := d.send(on, req), d.lease, unheard
	if d.holds = rep.outcome == done; d.holds {
		lease := decode[canvas.Lease](d.client, rep)
		given, d.lease, d.version = lease.Lease, lease.Lease, lease.Version
	}
	return d.record(req, rep, taken(sent, given, d.version))
}

func (d *drawer) release(on *instance) reply {
	req := request{kind: "release lease", route: fmt.Sprintf("DELETE /canvases/%d/lease", d.canvas), body: JSON{"lease": d.lease}}
	rep := d.send(on, req)
	d.holds = d.holds && rep.outcome == unknown
	return d.record(req, rep, released(d.lease))
}

func (d *drawer) save(on *instance, version int64) reply {
	title := d.newName()
	req := request{kind: "save canvas", route: fmt.Sprintf("PUT /canvases/%d", d.canvas), body: JSON{
		"lease": d.lease, "version": version, "title": title, "scene": JSON{"nodes": []JSON{{"id": title}}, "edges": []JSON{}},
	}}
	rep := d.send(on, req)
	if rep.outcome == done {
		d.version = decode[canvas.Canvas](d.client, rep).Version
	}
	return d.record(req, rep, saved(d.lease, version, title))
}

func (d *drawer) record(req request, rep reply, rule canvasRule) reply {
	d.canvases.add(d.canvas, req, rep, canvasStep(rule, rep))
	return rep
}
