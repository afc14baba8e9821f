package api

import (
	"context"
	"net/netip"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// A Device is where a request comes from, as it is shown in a list of sessions.
type Device struct {
	Address   string
	UserAgent string
}

type deviceKey struct{}

// DeviceOf is known only in a public operation.
func DeviceOf(ctx context.Context) Device {
	device, _ := ctx.Value(deviceKey{}).(Device)
	return device
}

func noteDevice(ctx huma.Context, next func(huma.Context)) {
	const maxUserAgent = 500
	agent := ctx.Header("User-Agent")
	device := Device{UserAgent: strings.ToValidUTF8(agent[:min(len(agent), maxUserAgent)], "")}
	if remote, err := netip.ParseAddrPort(ctx.RemoteAddr()); err == nil {
		device.Address = remote.Addr().Unmap().String()
	}
	next(huma.WithValue(ctx, deviceKey{}, device))
}
