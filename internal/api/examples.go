package api

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// addExamples gives every JSON body a whole example, put together from those of its fields.
func addExamples(document *huma.OpenAPI) {
	for _, item := range document.Paths {
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Put, item.Patch, item.Delete} {
			if op == nil {
				continue
			}
			if op.RequestBody != nil {
				setExample(document, op.RequestBody.Content["application/json"], true)
			}
			for status, response := range op.Responses {
				setExample(document, response.Content["application/json"], false)
				if media := response.Content[problemType]; media != nil {
					media.Example = exampleProblem(status)
				}
			}
		}
	}
}

func setExample(document *huma.OpenAPI, media *huma.MediaType, request bool) {
	if media != nil && media.Schema != nil {
		media.Example = exampleOf(document.Components.Schemas, media.Schema, request)
	}
}

// exampleOf leaves out those optional fields of a request that nobody wrote an example for.
func exampleOf(registry huma.Registry, s *huma.Schema, request bool) any {
	if s.Ref != "" {
		s = registry.SchemaFromRef(s.Ref)
	}
	switch {
	case len(s.Examples) > 0:
		return s.Examples[0]
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Nullable:
		return nil
	case s.Type == huma.TypeArray:
		return []any{exampleOf(registry, s.Items, request)}
	case s.Type == huma.TypeObject:
		object := map[string]any{}
		for name, property := range s.Properties {
			if slices.Contains(s.Required, name) || request && len(property.Examples) > 0 {
				object[name] = exampleOf(registry, property, request)
			}
		}
		return object
	case s.Type == huma.TypeString && s.MinLength != nil && *s.MinLength > 0:
		return "example" + strings.Repeat("1", max(*s.MinLength-len("example"), 0))
	case s.Type == huma.TypeString:
		return map[string]string{"date": "2027-03-12", "date-time": "2027-03-12T09:30:00Z", "email": "ann@example.com", "uri": "https://example.com"}[s.Format]
	case s.Type == huma.TypeBoolean:
		return false
	case s.Minimum != nil:
		return max(*s.Minimum, 1)
	}
	return 1
}

func exampleProblem(statusText string) *Problem {
	switch status, _ := strconv.Atoi(statusText); status {
	case http.StatusUnauthorized:
		return ErrUnauthenticated
	case http.StatusForbidden:
		return NewProblem(status, "forbidden", "This needs the editor role on the board.")
	case http.StatusNotFound:
		return NotFound("board")
	case http.StatusConflict:
		return NewProblem(status, "archived", "The board is archived. Restore it first.")
	case http.StatusPreconditionFailed:
		return NewProblem(status, "stale_version", "Someone else changed this card first.")
	case http.StatusPreconditionRequired:
		return NewProblem(status, "version_required", "Send the version that your edit started from.")
	case http.StatusTooManyRequests:
		return RateLimited("Too many requests. Slow down.", 0)
	case http.StatusInternalServerError:
		return internalError("5f1c09ab73e2d846")
	case http.StatusServiceUnavailable:
		return Busy("The database is busy or out of reach. Try again in a moment.")
	default:
		return NewProblem(status, codeFor(status), "The request is not valid.")
	}
}
