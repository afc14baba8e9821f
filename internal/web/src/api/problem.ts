import type { Problem } from "./types";
import { explainFields } from "./validation";

/** A refused request. Its message is fit to show a person. */
export class ApiError extends Error {
  /** A sentence for each field that is to blame, by its name. */
  readonly fields: Record<string, string>;

  constructor(
    /** The HTTP status, or 0 when no answer came. */
    readonly status: number,
    readonly problem?: Problem,
  ) {
    const fields = problem ? explainFields(problem) : {};
    super(Object.values(fields).join(" ") || (problem?.detail ?? "The server cannot be reached."));
    this.fields = fields;
  }

  /** Whether the same request may succeed later. */
  get retryable(): boolean {
    return this.status === 408 || !isRefusal(this);
  }
}

/** The attempts to find out what became of a write had to end, as when its sender was signed out. */
export class UnknownOutcome extends Error {
  override readonly name = "UnknownOutcome";
  override readonly message = "It is not known whether the change was saved. Check before you make it again.";
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}

export function hasCode(error: unknown, code: string): error is ApiError {
  return error instanceof ApiError && error.problem?.code === code;
}

/** Whether the server itself turned the request down, so that sending it again unchanged is pointless. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429;
}

/** Turns an openapi-fetch result into its data, or throws an ApiError. */
export async function unwrap<Data>(
  request: Promise<{ data?: Data; error?: Problem; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    throw cause instanceof ApiError || cause instanceof UnknownOutcome ? cause : new ApiError(0);
  });
  // A proxy's error page is not a problem document.
  if (!response.ok) throw new ApiError(response.status, error?.code ? error : undefined);
  return data as Data;
}
