#nullable enable
using System;

namespace Isostep
{
    /// <summary>The numbers are gRPC's.</summary>
    public enum Code
    {
        Ok = 0,
        InvalidArgument = 3,
        NotFound = 5,
        AlreadyExists = 6,
        PermissionDenied = 7,
        ResourceExhausted = 8,
        FailedPrecondition = 9,
        Aborted = 10,
        OutOfRange = 11,
        Internal = 13,
        Unavailable = 14,
        DataLoss = 15,
        Unauthenticated = 16,
    }

    /// <summary>
    /// A failure that is no mistake in the call. A bad value is an ArgumentException instead, a call
    /// from the wrong state an InvalidOperationException, and one after Dispose an
    /// ObjectDisposedException. If rules have thrown, that is the inner exception.
    /// </summary>
    public sealed class IsostepException : Exception
    {
        internal IsostepException(Code code, string message, Exception? inner)
            : base(message, inner) => Code = code;

        public Code Code { get; }
    }
}
