package postgres

import "context"

type tokenKey struct{}

// WithToken has the record name an API token beside the user, for every write that is made with the context.
func WithToken(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, tokenKey{}, name)
}

func tokenOf(ctx context.Context) string {
	name, _ := ctx.Value(tokenKey{}).(string)
	return name
}

// nameToken applies to one part of a transaction, which other people's writes share. Call the result at that part's end.
func (p *pipeline) nameToken(ctx context.Context) (forget func()) {
	const setToken = "SELECT set_config('laneway.token', $1, true)" //nolint:gosec // a name is no secret
	name := tokenOf(ctx)
	if name == "" {
		return func() {}
	}
	p.queue(setToken, name)
	return func() { p.queue(setToken, "") }
}
