package mcp

import (
	"context"
	"encoding/json"
	"reflect"
	"runtime/debug"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/cardfield"
)

type toolbox struct {
	Options

	server *sdk.Server
}

// What a tool does to a board. Clients go by this in deciding when to ask their user first.
var (
	reads   = sdk.ToolAnnotations{ReadOnlyHint: true}
	adds    = sdk.ToolAnnotations{DestructiveHint: new(false)}
	changes = sdk.ToolAnnotations{DestructiveHint: new(true)}
)

// The arguments that take one of a few words.
type (
	priority       string
	linkKind       string
	clearableField string
)

var choices = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[priority]():       oneOf(cardfield.Priorities),
	reflect.TypeFor[linkKind]():       oneOf(cardfield.LinkKinds),
	reflect.TypeFor[clearableField](): oneOf(clearableFields),
}

func oneOf(words []string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Enum: api.Map(words, func(word string) any { return word })}
}

// addTool offers a function as a tool, whose arguments are the fields of In.
func addTool[In, Out any](t toolbox, name string, effect sdk.ToolAnnotations, description string, run func(context.Context, *client, In) (Out, error)) {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: choices})
	if err != nil {
		panic(err) // a mistake in In, which any start of the server finds
	}
	for _, argument := range schema.Properties {
		// Lists and pointers come as ["null", "array"], for which some models refuse the whole server. And a null would be quietly ignored.
		if len(argument.Types) > 0 {
			argument.Type, argument.Types = argument.Types[len(argument.Types)-1], nil
		}
	}
	effect.OpenWorldHint = new(false)
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &effect, InputSchema: schema}

	sdk.AddTool(t.server, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out any, err error) {
		// This is not the request's goroutine, so net/http would not contain a panic.
		defer func() {
			if cause := recover(); cause != nil {
				t.Log.ErrorContext(ctx, "tool panicked", "request", api.TraceOf(ctx).ID, "tool", name, "panic", cause, "stack", string(debug.Stack()))
				err = api.Internal(ctx)
			}
		}()
		out, err = run(ctx, newClient(t.Options, request.Extra.Header.Get("Authorization")), in)
		if err != nil {
			return nil, nil, err
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: readableJSON(out)}}}, out, nil
	})
}

// readableJSON leaves <, > and & as they are. A model reads this as text, and would copy their escapes into its edits.
func readableJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // as api.JSON does
	}
	return strings.TrimSpace(text.String())
}

// paging is in the arguments of each tool that lists.
type paging struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"From 1 to 200; by default 50"`
	Cursor string `json:"cursor,omitempty" jsonschema:"The next_cursor of the page before, with the same other arguments"`
}

func (p paging) query() query { return query{"limit": p.Limit, "cursor": p.Cursor} }

// repeatable is in the arguments of each tool that would otherwise do its work twice when called again.
type repeatable struct {
	IdempotencyKey string `json:"idempotency_key,omitempty" jsonschema:"Random text that no other agent would choose, such as a UUID. For 24 hours, the same call with the same key gets the first result and does nothing more."`
}
