// The functions of isostep.h.
#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;

namespace Isostep
{
    internal static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "isostep";
#endif
        public const CallingConvention Cdecl = CallingConvention.Cdecl;

        public static readonly UTF8Encoding Utf8 = new(false);

        public static string TextAt(byte* text) =>
            text == null || *text == 0 ? "" : Marshal.PtrToStringUTF8((IntPtr)text)!;

        public static void Check(Code code, RulesBinding? rules = null)
        {
            if (code == Code.Ok)
            {
                return;
            }
            string message = TextAt(isostep_last_error());
            Exception? thrown = rules?.TakeException();
            throw (thrown == null ? code : Code.Internal) switch
            {
                Code.InvalidArgument => new ArgumentException(message),
                Code.FailedPrecondition => new InvalidOperationException(message),
                _ => new IsostepException(code, message, thrown),
            };
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        private static extern byte* isostep_last_error();
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_create(in NativeWorldOptions options, out IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_destroy(IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_set_input(Handle world, uint seatId, in PlayerInput input);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_set_occupied(Handle world, uint seatId, uint occupied);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_send_message(Handle world, uint seatId, byte* data, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_step(Handle world, uint ticks);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_advance(Handle world, byte* frame, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_save(Handle world, uint slot);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_restore(Handle world, uint slot);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_drop_save(Handle world, uint slot);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_result(Handle world, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_load(Handle world, byte* snapshot, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_add_asset(Handle world, byte* asset, nuint size, byte* id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_info(Handle world, ref NativeWorldInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_hash(Handle world, out ulong hash);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_poses(Handle world, Pose* poses, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_bodies(Handle world, Body* bodies, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_body(Handle world, uint id, out Body body);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_body_name(Handle world, uint id, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_player_id(Handle world, uint seatId, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_seat_data(Handle world, uint seatId, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_seats(Handle world, Seat* seats, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_game_data(Handle world, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_events(Handle world, WorldEvent* events, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_snapshot(Handle world, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_cast_ray(Handle world, in Position origin, in Vector3 translation, in NativeQueryFilter filter, out Hit hit);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_query(Handle world, byte* query, nuint size, byte* buffer, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_create_body(Handle world, in NativeBodyDef body, out uint id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_copy_body(Handle world, uint templateBodyId, Position* position, Quaternion* rotation, out uint id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_destroy_body(Handle world, uint id);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_teleport_body(Handle world, uint id, Position* position, Quaternion* rotation);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_set_velocity(Handle world, uint id, Vector3* linear, Vector3* angular);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_apply_impulse(Handle world, uint id, in Vector3 impulse, Position* point);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_apply_force(Handle world, uint id, in Vector3 force, Position* point);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_set_game_data(Handle world, byte* data, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_emit_event(Handle world, uint gameKind, uint seatId, uint bodyId, byte* data, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_finish(Handle world, byte* result, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_apply(Handle world, byte* batch, nuint size, uint* ids, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_world_random(Handle world, out ulong bits);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_join(in NativeClientOptions options, out IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_leave(Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_destroy(IntPtr client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_world(Handle client, out IntPtr world);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_update(Handle client, uint waitMs);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_notices(Handle client, NativeNotice* notices, nuint capacity, out nuint count);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_info(Handle client, ref ClientInfo info);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_set_input(Handle client, in PlayerInput input);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_send_message(Handle client, byte* data, nuint size);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_set_ready(Handle client);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_set_view(Handle client, float radius, Position* center, uint bytesPerS);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_client_renew_token(Handle client, IntPtr token);
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern Code isostep_replay(IntPtr file, IntPtr rules, ref NativeReplay replay);
    }
}
