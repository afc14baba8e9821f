package client

import (
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"strings"
)

// AnyReply is what an operation whose name ends in WithResponse returns.
type AnyReply interface {
	StatusCode() int
	GetBody() []byte
}

// OKReply is that of an operation that answers 200 with a T.
type OKReply[T any] interface {
	AnyReply
	GetJSON200() *T
}

// CreatedReply is that of an operation that answers 201 with a T.
type CreatedReply[T any] interface {
	AnyReply
	GetJSON201() *T
}

// Error names the item of a batch too, which the detail alone may not.
func (p *Problem) Error() string {
	text := fmt.Sprintf("%s (%d %s)", p.Detail, p.Status, p.Code)
	if p.Errors != nil && len(*p.Errors) > 0 {
		if location := (*p.Errors)[0].Location; !strings.Contains(p.Detail, location) {
			return location + ": " + text
		}
	}
	return text
}

// CheckReply turns a refusal into a *Problem.
func CheckReply(reply AnyReply, err error) error {
	if err != nil || reply.StatusCode()/100 == 2 {
		return err
	}
	problem := &Problem{Status: int64(reply.StatusCode()), Detail: http.StatusText(reply.StatusCode())}
	_ = json.Unmarshal(reply.GetBody(), problem) // a proxy's refusal has no more than a status
	return problem
}

// OK gives a reply's body, or its refusal as a *Problem.
func OK[T any](reply OKReply[T], err error) (*T, error) {
	if err := CheckReply(reply, err); err != nil {
		return nil, err
	}
	return required(reply.GetJSON200(), reply)
}

// Created is OK for an operation that answers 201.
func Created[T any](reply CreatedReply[T], err error) (*T, error) {
	if err := CheckReply(reply, err); err != nil {
		return nil, err
	}
	return required(reply.GetJSON201(), reply)
}

func required[T any](body *T, reply AnyReply) (*T, error) {
	if body == nil {
		return nil, fmt.Errorf("the server answered %d, but not with this operation's JSON", reply.StatusCode())
	}
	return body, nil
}

// Pages gives each page of a listing, and ends after the last one or an error. The first cursor is nil.
func Pages[T any, R OKReply[T]](fetch func(cursor *string) (R, error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		for cursor := (*string)(nil); ; {
			reply, err := fetch(cursor)
			page, err := OK[T](reply, err)
			var paging struct {
				Next *string `json:"next_cursor"`
			}
			if err == nil {
				err = json.Unmarshal(reply.GetBody(), &paging)
			}
			if !yield(page, err) || paging.Next == nil {
				return
			}
			cursor = paging.Next
		}
	}
}
