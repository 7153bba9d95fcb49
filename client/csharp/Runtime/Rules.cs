#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Isostep
{
    /// <summary>The world within one call of the rules.</summary>
    public sealed class Game : WorldEditor
    {
        internal Game() : base(new Handle(IntPtr.Zero)) { }

        /// <summary>The next of the tick's random numbers.</summary>
        public ulong Random()
        {
            Handle.Check(Native.isostep_world_random(Handle, out ulong bits));
            return bits;
        }
    }

    /// <summary>A game's rules, as in docs/rules.md. They may remember nothing outside the world.</summary>
    public abstract class Rules
    {
        public abstract string Name { get; }
        public abstract uint Version { get; }

        public virtual void OnStart(Game game) { }
        public virtual void OnLeave(Game game, in Seat seat) { }
        public virtual void OnJoin(Game game, in Seat seat) { }
        public virtual void OnMessage(Game game, uint seatId, ReadOnlySpan<byte> data) { }
        /// <summary>For each seat that is empty or dropped: a bot's input, if one stands in.</summary>
        public virtual PlayerInput? StandIn(Game game, in Seat seat) => null;
        public virtual void BeforeStep(Game game) { }
        public virtual void AfterStep(Game game) { }
    }

    /// <summary>IL2CPP knows it by its name, and makes a native entry for a static method with it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>The rules of one world or client, as the library calls them.</summary>
    internal sealed unsafe class RulesBinding : IDisposable
    {
        public delegate Code Opener(IntPtr rules, out IntPtr handle);

        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate Code Hook(IntPtr user, IntPtr world);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate Code SeatHook(IntPtr user, IntPtr world, Seat* seat);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate Code MessageHook(IntPtr user, IntPtr world, uint seatId, byte* data, nuint size);
        [UnmanagedFunctionPointer(Native.Cdecl)]
        private delegate Code StandInHook(IntPtr user, IntPtr world, Seat* seat, PlayerInput* input, uint* acts);

        private enum Call { Start, Leave, Join, Message, StandIn, BeforeStep, AfterStep }

        // They live as long as the process, so the collector frees no entry that the library holds.
        private static readonly Hook StartEntry = Start, BeforeStepEntry = BeforeStep, AfterStepEntry = AfterStep;
        private static readonly SeatHook LeaveEntry = Leave, JoinEntry = Join;
        private static readonly MessageHook MessageEntry = Message;
        private static readonly StandInHook StandInEntry = StandIn;

        private readonly Rules rules;
        private readonly Game game = new();
        private GCHandle self;
        private Exception? thrown;

        public RulesBinding(Rules own) => (rules, self) = (own, GCHandle.Alloc(this));

        /// <summary>Makes a handle that owns the binding.</summary>
        public static Handle Open(Rules? rules, Func<IntPtr, Code> destroy, Opener open)
        {
            RulesBinding? binding = rules == null ? null : new(rules);
            try
            {
                using Arena arena = new();
                Native.Check(open(binding?.Describe(arena) ?? IntPtr.Zero, out IntPtr value), binding);
                return new(value, destroy, binding);
            }
            catch
            {
                binding?.Dispose();
                throw;
            }
        }

        public IntPtr Describe(Arena arena) => arena.Copy<NativeRules>(new[]
        {
            new NativeRules
            {
                StructSize = sizeof(NativeRules),
                Version = rules.Version,
                Name = arena.CopyText(rules.Name),
                User = GCHandle.ToIntPtr(self),
                OnStart = Marshal.GetFunctionPointerForDelegate(StartEntry),
                OnLeave = Marshal.GetFunctionPointerForDelegate(LeaveEntry),
                OnJoin = Marshal.GetFunctionPointerForDelegate(JoinEntry),
                OnMessage = Marshal.GetFunctionPointerForDelegate(MessageEntry),
                StandIn = Marshal.GetFunctionPointerForDelegate(StandInEntry),
                BeforeStep = Marshal.GetFunctionPointerForDelegate(BeforeStepEntry),
                AfterStep = Marshal.GetFunctionPointerForDelegate(AfterStepEntry),
            },
        });

        public Exception? TakeException()
        {
            Exception? last = thrown;
            thrown = null;
            return last;
        }

        public void Dispose() => self.Free();

        [MonoPInvokeCallback(typeof(Hook))]
        private static Code Start(IntPtr user, IntPtr world) => Run(Call.Start, user, world);
        [MonoPInvokeCallback(typeof(Hook))]
        private static Code BeforeStep(IntPtr user, IntPtr world) => Run(Call.BeforeStep, user, world);
        [MonoPInvokeCallback(typeof(Hook))]
        private static Code AfterStep(IntPtr user, IntPtr world) => Run(Call.AfterStep, user, world);
        [MonoPInvokeCallback(typeof(SeatHook))]
        private static Code Leave(IntPtr user, IntPtr world, Seat* seat) => Run(Call.Leave, user, world, seat);
        [MonoPInvokeCallback(typeof(SeatHook))]
        private static Code Join(IntPtr user, IntPtr world, Seat* seat) => Run(Call.Join, user, world, seat);

        [MonoPInvokeCallback(typeof(MessageHook))]
        private static Code Message(IntPtr user, IntPtr world, uint seatId, byte* data, nuint size) =>
            Run(Call.Message, user, world, seatId: seatId, data: new(data, (int)size));

        [MonoPInvokeCallback(typeof(StandInHook))]
        private static Code StandIn(IntPtr user, IntPtr world, Seat* seat, PlayerInput* input, uint* acts) =>
            Run(Call.StandIn, user, world, seat, input, acts);

        // No exception may cross into the library.
        private static Code Run(Call call, IntPtr user, IntPtr world, Seat* seat = null, PlayerInput* input = null,
                                  uint* acts = null, uint seatId = 0, ReadOnlySpan<byte> data = default)
        {
            var binding = (RulesBinding)GCHandle.FromIntPtr(user).Target!;
            (Rules rules, Game game) = (binding.rules, binding.game);
            game.Handle.Point(world);
            try
            {
                switch (call)
                {
                    case Call.Start: rules.OnStart(game); break;
                    case Call.Leave: rules.OnLeave(game, *seat); break;
                    case Call.Join: rules.OnJoin(game, *seat); break;
                    case Call.Message: rules.OnMessage(game, seatId, data); break;
                    case Call.BeforeStep: rules.BeforeStep(game); break;
                    case Call.AfterStep: rules.AfterStep(game); break;
                    default:
                        PlayerInput? own = rules.StandIn(game, *seat);
                        (*input, *acts) = (own ?? default, own.HasValue ? 1u : 0u);
                        break;
                }
                return Code.Ok;
            }
            catch (Exception exception)
            {
                binding.thrown = exception;
                return Code.Internal;
            }
        }
    }
}
