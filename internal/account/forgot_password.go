package account

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

type ResetRequest struct {
	Email string `json:"email" minLength:"1" maxLength:"254" example:"release@example.com"`
}

func (a *Accounts) registerForgotPassword(to *api.API) {
	api.Register(to, "POST /auth/forgot-password", api.Doc{
		ID: "forgotPassword", Tag: tag, Summary: "Ask for a reset link by mail", Public: true,
		Description: "The answer is the same whether or not the address has an account.",
		Errors:      []int{http.StatusForbidden, http.StatusConflict},
	}, a.forgotPassword)
}

// forgotPassword leaves looking the address up to a job, so that not even its timing tells who has an account.
func (a *Accounts) forgotPassword(ctx context.Context, in *attempt[ResetRequest]) (*api.Nothing, error) {
	if a.SignOn.Only {
		return nil, errPasswordsOff
	}
	if !a.Mail {
		return nil, api.ErrMailOff
	}
	seconds, err := a.db.ResetRequest(ctx, dbgen.ResetRequestParams{Email: strings.TrimSpace(in.Body.Email), Network: in.address})
	if seconds > 0 {
		return nil, api.RateLimited(fmt.Sprintf("Too many requests. Try again in %d seconds.", seconds), time.Duration(seconds)*time.Second)
	}
	return api.Done(err)
}
