#nullable enable
using System;

namespace Isostep
{
    public enum ReplayVerdict
    {
        Unspecified,
        /// <summary>Every hash here is the recorded one or, of evidence, the server's.</summary>
        Agrees,
        /// <summary>Of evidence: this machine gets the hash of the replica that desynced.</summary>
        AsReplica,
        Differs,
    }

    /// <summary>What this machine makes of a recording or a desync's evidence.</summary>
    public sealed unsafe class Replay
    {
        private Replay(in NativeReplay native) =>
            (Verdict, Tick, Hash, Summary) = (native.Verdict, native.Tick, native.Hash, Native.TextAt(native.Summary));

        public ReplayVerdict Verdict { get; }
        /// <summary>The last that was run.</summary>
        public ulong Tick { get; }
        public ulong Hash { get; }
        /// <summary>Of a desync or a divergence, or else empty.</summary>
        public string Summary { get; }

        public static Replay Run(string file, Rules? rules = null)
        {
            using Arena arena = new();
            using RulesBinding? binding = rules == null ? null : new(rules);
            NativeReplay replay = new() { StructSize = sizeof(NativeReplay) };
            IntPtr bound = binding?.Describe(arena) ?? IntPtr.Zero;
            Native.Check(Native.isostep_replay(arena.CopyText(file), bound, ref replay), binding);
            return new(replay);
        }
    }
}
