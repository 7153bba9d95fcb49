/** gRPC's status codes. */
export enum Code {
  Canceled = 1,
  Unknown = 2,
  InvalidArgument = 3,
  DeadlineExceeded = 4,
  NotFound = 5,
  AlreadyExists = 6,
  PermissionDenied = 7,
  ResourceExhausted = 8,
  FailedPrecondition = 9,
  Aborted = 10,
  OutOfRange = 11,
  Unimplemented = 12,
  Internal = 13,
  Unavailable = 14,
  DataLoss = 15,
  Unauthenticated = 16,
}

/** Every failure of the package. Its message names the field or the limit, and the rule. */
export class IsostepError extends Error {
  override readonly name = "IsostepError";

  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }

  /** From the number of a code, as in `Ended.failure`. */
  static of(failure: { code: number; message: string }): IsostepError {
    const names: Record<number, string | undefined> = Code;
    const name = (names[failure.code] ?? "Unknown") as keyof typeof Code;
    return new IsostepError(Code[name], failure.message);
  }
}

/** WebAssembly would turn any other number into one of these in silence. */
export function checkedUint32(name: string, value: number): number {
  if (!Number.isInteger(value) || value >>> 0 !== value) {
    throw new IsostepError(Code.InvalidArgument, `${name}: must be a whole number below 2^32`);
  }
  return value;
}
