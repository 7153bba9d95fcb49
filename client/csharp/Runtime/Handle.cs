#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Isostep
{
    /// <summary>A world's or a client's. It is passed to every call, which keeps it from closing.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly Func<IntPtr, Code>? destroy;
        private readonly RulesBinding? rules;

        /// <summary>Without <paramref name="destroyer"/>, it is another's to destroy.</summary>
        public Handle(IntPtr value, Func<IntPtr, Code>? destroyer = null, RulesBinding? binding = null)
            : base(IntPtr.Zero, destroyer != null)
        {
            (destroy, rules) = (destroyer, binding);
            SetHandle(value);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        /// <summary>For the world of a call of the rules, which is another each time.</summary>
        public void Point(IntPtr value) => SetHandle(value);

        public void Check(Code code) => Native.Check(code, rules);

        protected override bool ReleaseHandle()
        {
            bool isGone = destroy!(handle) == Code.Ok;
            if (isGone)
            {
                rules?.Dispose();
            }
            return isGone;
        }
    }
}
