import { expect, test } from "vitest";
import { ApiError } from "./problem";

const problem = { title: "Unprocessable Entity", status: 422, code: "invalid", detail: "For programmers." };

test.each([
  ["body.name", "expected length >= 1", "name", "The name cannot be blank."],
  ["body.columns[3].name", "expected length <= 200", "name", "The name can have at most 200 characters."],
  ["body.new_password", "expected length >= 8", "new_password", "The new password needs at least 8 characters."],
  ["body.wip_limit", "expected number >= 1", "wip_limit", "The limit must be at least 1."],
  ["body.progress", "expected number <= 100", "progress", "The progress can be at most 100."],
  ["body.progress", "expected integer", "progress", "The progress must be a whole number."],
  ["body.due_date", "expected string to be RFC 3339 date", "due_date", "The due date must be a date."],
  [
    "body.token",
    "expected string to be a token, with no spaces",
    "token",
    "The token must be a token, with no spaces.",
  ],
  ["body.card_ids[2]", "expected array items to be unique", "card_ids", "The list of cards is not valid."],
  ["body.url", "expected string to be RFC 3986 uri: parse error", "url", "The address is not valid."],
  ["query.q", "expected length <= 200", "q", "The search can have at most 200 characters."],
])("%s: %s", (location, message, field, sentence) => {
  const error = new ApiError(422, { ...problem, errors: [{ location, message }] });
  expect(error.fields).toEqual({ [field]: sentence });
  expect(error.message).toBe(sentence);
});

test("a refusal that blames no field keeps the server's sentence, and only a passing trouble is worth a retry", () => {
  expect(new ApiError(422, problem)).toMatchObject({ message: problem.detail, fields: {}, retryable: false });
  expect(new ApiError(409, { ...problem, code: "email_taken" }).fields).toEqual({ email: problem.detail });
  const errors = [{ location: "body.moves[3]", message: problem.detail }];
  expect(new ApiError(409, { ...problem, errors })).toMatchObject({ message: problem.detail, fields: {} });
  const statuses = [0, 403, 404, 408, 409, 429, 500, 503];
  expect(statuses.filter((status) => new ApiError(status).retryable)).toEqual([0, 408, 429, 500, 503]);
});
