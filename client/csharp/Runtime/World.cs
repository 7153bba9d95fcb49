#nullable enable
using System;

namespace Isostep
{
    /// <summary>A world of your own, with no server. It is for one thread at a time.</summary>
    public sealed unsafe class World : WorldEditor, IDisposable
    {
        /// <summary>An empty one.</summary>
        public World(Rules? rules = null, uint workers = 1) : this(default, rules, workers) { }

        private World(NativeWorldOptions source, Rules? rules, uint workers)
            : base(Create(source, rules, workers)) { }

        /// <summary>From a scene's JSON or a level. A slim library has no reader for those.</summary>
        public static World FromFile(string file, Rules? rules = null, uint workers = 1)
        {
            using Arena arena = new();
            IntPtr name = arena.CopyText(file ?? throw new ArgumentNullException(nameof(file)));
            return new(new() { File = name }, rules, workers);
        }

        /// <summary>From an encoded isostep.v1.Scene.</summary>
        public static World FromScene(ReadOnlySpan<byte> scene, Rules? rules = null, uint workers = 1)
        {
            using Arena arena = new();
            return new(new() { Scene = arena.CopyBytes(scene) }, rules, workers);
        }

        public static World FromSnapshot(ReadOnlySpan<byte> snapshot, Rules? rules = null, uint workers = 1)
        {
            using Arena arena = new();
            return new(new() { Snapshot = arena.CopyBytes(snapshot) }, rules, workers);
        }

        /// <summary>It holds until it is changed.</summary>
        public void SetInput(uint seatId, in PlayerInput input) =>
            Handle.Check(Native.isostep_world_set_input(Handle, seatId, input));

        /// <summary>A player joins or leaves in the next tick.</summary>
        public void SetOccupied(uint seatId, bool occupied) =>
            Handle.Check(Native.isostep_world_set_occupied(Handle, seatId, occupied ? 1u : 0u));

        public void SendMessage(uint seatId, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
            {
                Handle.Check(Native.isostep_world_send_message(Handle, seatId, bytes, (nuint)data.Length));
            }
        }

        /// <summary>With those and the scene's script. It stops early if the match finishes.</summary>
        public void Step(uint ticks = 1) => Handle.Check(Native.isostep_world_step(Handle, ticks));

        /// <summary>Steps one tick by an encoded isostep.v1.Frame alone.</summary>
        public void Advance(ReadOnlySpan<byte> frame)
        {
            fixed (byte* bytes = frame)
            {
                Handle.Check(Native.isostep_world_advance(Handle, bytes, (nuint)frame.Length));
            }
        }

        /// <summary>Keeps the state in memory under any number, in place of what was there.</summary>
        public void Save(uint slot) => Handle.Check(Native.isostep_world_save(Handle, slot));
        public void Restore(uint slot) => Handle.Check(Native.isostep_world_restore(Handle, slot));
        public void DropSave(uint slot) => Handle.Check(Native.isostep_world_drop_save(Handle, slot));

        public void Load(ReadOnlySpan<byte> snapshot)
        {
            fixed (byte* bytes = snapshot)
            {
                Handle.Check(Native.isostep_world_load(Handle, bytes, (nuint)snapshot.Length));
            }
        }

        /// <summary>Cooks an encoded isostep.v1.Asset, and returns its id.</summary>
        public string AddAsset(ReadOnlySpan<byte> asset)
        {
            byte* id = stackalloc byte[65];
            fixed (byte* bytes = asset)
            {
                Handle.Check(Native.isostep_world_add_asset(Handle, bytes, (nuint)asset.Length, id));
            }
            return Native.TextAt(id);
        }

        public void Dispose() => Handle.Dispose();

        private static Handle Create(NativeWorldOptions options, Rules? rules, uint workers)
        {
            (options.StructSize, options.Workers) = (sizeof(NativeWorldOptions), workers);
            return RulesBinding.Open(rules, Native.isostep_world_destroy, (IntPtr bound, out IntPtr world) =>
            {
                options.Rules = bound;
                return Native.isostep_world_create(options, out world);
            });
        }
    }
}
