/* Isostep's C API: a world of your own, a client of a server, and replaying a recording.
 * docs/c.md is its manual. Units are metres, kilograms, seconds and radians, and Y is up.
 *
 * Status.   A call returns ISOSTEP_OK or a failure, and isostep_last_error() then says why.
 * Handles.  They are numbers, and are never given out twice. One that is null, destroyed or in use
 *           on another thread is a failure, and no crash.
 * Structs.  One that begins with struct_size may grow. Set that to its sizeof, and zero the rest: 0
 *           or NULL is each member's default. Every other struct is fixed.
 * Lists.    A call that fills a list or a buffer always sets *count to what there is. If that
 *           exceeds the capacity it fails with ISOSTEP_OUT_OF_RANGE. The list may be NULL if the
 *           capacity is 0.
 * Text.     It is UTF-8 and ends with a zero. Bytes that are "encoded" are protobuf messages of
 *           isostep.v1. No pointer that you give is kept, but for IsostepRules.user.
 */
#ifndef ISOSTEP_H
#define ISOSTEP_H

/* NOLINTBEGIN: the linter's rules are for C++. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(ISOSTEP_BUILDING)
#define ISOSTEP_API __declspec(dllexport)
#else
#define ISOSTEP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are gRPC's. */
typedef int32_t IsostepStatus;
enum {
    ISOSTEP_OK = 0,
    ISOSTEP_INVALID_ARGUMENT = 3,
    ISOSTEP_NOT_FOUND = 5,
    ISOSTEP_ALREADY_EXISTS = 6,
    ISOSTEP_PERMISSION_DENIED = 7,
    ISOSTEP_RESOURCE_EXHAUSTED = 8,
    ISOSTEP_FAILED_PRECONDITION = 9,
    ISOSTEP_ABORTED = 10,
    ISOSTEP_OUT_OF_RANGE = 11,
    ISOSTEP_INTERNAL = 13,
    ISOSTEP_UNAVAILABLE = 14,
    ISOSTEP_DATA_LOSS = 15,
    ISOSTEP_UNAUTHENTICATED = 16
};

/* Of this thread's last failure. It lasts until the next. */
ISOSTEP_API const char* isostep_last_error(void);
/* Such as "0.1.0". */
ISOSTEP_API const char* isostep_release(void);
/* Replicas must have the server's. */
ISOSTEP_API uint32_t isostep_simulation_version(void);

/* ---- Values ---- */

typedef struct IsostepPosition {
    double x, y, z;
} IsostepPosition;

typedef struct IsostepVec3 {
    float x, y, z;
} IsostepVec3;

/* All zeros stand for no rotation. */
typedef struct IsostepQuat {
    float x, y, z, w;
} IsostepQuat;

typedef struct IsostepBytes {
    const void* data;
    size_t size;
} IsostepBytes;

enum { ISOSTEP_BODY_STATIC = 1, ISOSTEP_BODY_KINEMATIC = 2, ISOSTEP_BODY_DYNAMIC = 3 };

typedef struct IsostepPose {
    IsostepPosition position;
    IsostepQuat rotation;
    uint32_t id;
    uint32_t awake;
} IsostepPose;

typedef struct IsostepBody {
    IsostepPose pose;
    IsostepVec3 linear_velocity;
    IsostepVec3 angular_velocity;
    uint32_t type;
    uint32_t enabled;
} IsostepBody;

#define ISOSTEP_AXIS_MAX 32767

/* As isostep.v1.Input. */
typedef struct IsostepInput {
    int32_t move_x, move_y, move_z;
    uint32_t buttons;
    uint32_t view_yaw;
    int32_t view_pitch;
    uint32_t data_size;
    uint8_t data[32];
} IsostepInput;

typedef struct IsostepSeat {
    uint32_t id;
    uint32_t body_id;
    uint32_t occupied;
    uint32_t dropped;
    uint32_t reserved;
    /* Of the last tick. */
    IsostepInput input;
} IsostepSeat;

/* The first nine are those of isostep.v1.EventKind. */
enum {
    ISOSTEP_EVENT_WAKE = 1,
    ISOSTEP_EVENT_CONTACT_BEGIN = 2,
    ISOSTEP_EVENT_HIT = 3,
    ISOSTEP_EVENT_CONTACT_END = 4,
    ISOSTEP_EVENT_SENSOR_ENTER = 5,
    ISOSTEP_EVENT_SENSOR_EXIT = 6,
    ISOSTEP_EVENT_JOINT_BREAK = 7,
    ISOSTEP_EVENT_OUT_OF_BOUNDS = 8,
    ISOSTEP_EVENT_SLEEP = 9,
    /* One that the rules emitted, with game_kind, seat_id, body_a and data. */
    ISOSTEP_EVENT_GAME = 1000,
    /* A game message, with seat_id and data. */
    ISOSTEP_EVENT_MESSAGE = 1001
};

enum {
    ISOSTEP_CERTAINTY_PREDICTED = 1,
    ISOSTEP_CERTAINTY_CONFIRMED = 2,
    ISOSTEP_CERTAINTY_CANCELLED = 3
};

/* Something that happened in a tick. A member that its kind does not have is 0. */
typedef struct IsostepEvent {
    uint64_t tick;
    /* A predicting client tells of an event again as its certainty changes, under the same id. */
    uint64_t id;
    IsostepPosition point;
    IsostepVec3 normal;
    float speed;
    uint32_t kind;
    uint32_t certainty;
    /* It has not been told before: play its sound. */
    uint32_t is_new;
    uint32_t body_a, shape_a, child_a, tag_a;
    uint32_t body_b, shape_b, child_b, tag_b;
    uint32_t joint_id;
    uint32_t seat_id;
    uint32_t game_kind;
    /* It lasts until the world next changes, or the client is next updated. */
    IsostepBytes data;
} IsostepEvent;

/* ---- Worlds ----
 *
 * A world is your own, a client's, or that of a call of your rules. All can be read. Commands are
 * for the first and the last, and stepping and saving only for your own. */

typedef struct IsostepWorld IsostepWorld;

/* A game's rules, as in docs/rules.md. Any function may be NULL. One that returns a failure stops
 * the world. `world` is valid only within the call. They must not throw or jump out. */
typedef struct IsostepRules {
    uint32_t struct_size;
    uint32_t version;
    const char* name;
    void* user;
    IsostepStatus (*on_start)(void* user, IsostepWorld* world);
    IsostepStatus (*on_leave)(void* user, IsostepWorld* world, const IsostepSeat* seat);
    IsostepStatus (*on_join)(void* user, IsostepWorld* world, const IsostepSeat* seat);
    IsostepStatus (*on_message)(void* user, IsostepWorld* world, uint32_t seat_id, const void* data,
                                size_t size);
    /* For each seat that is empty or dropped. A bot stands in if it sets *acts and *input. */
    IsostepStatus (*stand_in)(void* user, IsostepWorld* world, const IsostepSeat* seat,
                              IsostepInput* input, uint32_t* acts);
    IsostepStatus (*before_step)(void* user, IsostepWorld* world);
    IsostepStatus (*after_step)(void* user, IsostepWorld* world);
} IsostepRules;

/* Give at most one of the three sources. With none, the world is empty. */
typedef struct IsostepWorldOptions {
    uint32_t struct_size;
    /* The threads of a step, the caller's included. */
    uint32_t workers;
    /* A scene's JSON or a level. A slim library has no reader for those. */
    const char* file;
    /* An encoded Scene, or Snapshot. */
    IsostepBytes scene;
    IsostepBytes snapshot;
    /* The source must name them. NULL means those that the library was built with, if it does. */
    const IsostepRules* rules;
} IsostepWorldOptions;

ISOSTEP_API IsostepStatus isostep_world_create(const IsostepWorldOptions* options,
                                               IsostepWorld** world);
ISOSTEP_API IsostepStatus isostep_world_destroy(IsostepWorld* world);

/* Reads a scene's JSON or a level into an encoded Scene, as a backend sends it. Not in a slim
 * library. */
ISOSTEP_API IsostepStatus isostep_read_scene(const char* file, void* buffer, size_t capacity,
                                             size_t* count);

/* Stepping. These three fill the next frame. An input holds until it is changed, or its player
 * leaves. */
ISOSTEP_API IsostepStatus isostep_world_set_input(IsostepWorld* world, uint32_t seat_id,
                                                  const IsostepInput* input);
ISOSTEP_API IsostepStatus isostep_world_set_occupied(IsostepWorld* world, uint32_t seat_id,
                                                     uint32_t occupied);
ISOSTEP_API IsostepStatus isostep_world_send_message(IsostepWorld* world, uint32_t seat_id,
                                                     const void* data, size_t size);
/* Steps so many ticks, with those and the scene's script. It stops early if the match finishes. */
ISOSTEP_API IsostepStatus isostep_world_step(IsostepWorld* world, uint32_t ticks);
/* Steps one tick by an encoded Frame alone. */
ISOSTEP_API IsostepStatus isostep_world_advance(IsostepWorld* world, const void* frame,
                                                size_t size);

/* Keeps the state in memory under any number, in place of what was there. A restore or a load
 * forgets what was given for the next frame. */
ISOSTEP_API IsostepStatus isostep_world_save(IsostepWorld* world, uint32_t slot);
ISOSTEP_API IsostepStatus isostep_world_restore(IsostepWorld* world, uint32_t slot);
ISOSTEP_API IsostepStatus isostep_world_drop_save(IsostepWorld* world, uint32_t slot);
ISOSTEP_API IsostepStatus isostep_world_load(IsostepWorld* world, const void* snapshot,
                                             size_t size);
/* Cooks an encoded Asset, and writes its id of 64 digits and a zero. */
ISOSTEP_API IsostepStatus isostep_world_add_asset(IsostepWorld* world, const void* asset,
                                                  size_t size, char id[65]);

/* Reading. A client's world is the predicted one, but for its tick, hash and snapshot. A thin
 * client's has no snapshot, and answers no query. */

typedef struct IsostepWorldInfo {
    uint32_t struct_size;
    uint32_t tick_rate;
    /* In a call of the rules, the tick that is being made. */
    uint64_t tick;
    uint32_t finished;
    uint32_t seat_count;
    /* It has rules, and they are here. A replica without them does not predict what they do. */
    uint32_t runs_rules;
    uint32_t rules_version;
} IsostepWorldInfo;

ISOSTEP_API IsostepStatus isostep_world_info(IsostepWorld* world, IsostepWorldInfo* info);
ISOSTEP_API IsostepStatus isostep_world_hash(IsostepWorld* world, uint64_t* hash);
/* Of every enabled body, in id order. A client's lie between ticks, with corrections smoothed. */
ISOSTEP_API IsostepStatus isostep_world_poses(IsostepWorld* world, IsostepPose* poses,
                                              size_t capacity, size_t* count);
/* Of every body, in id order. */
ISOSTEP_API IsostepStatus isostep_world_bodies(IsostepWorld* world, IsostepBody* bodies,
                                               size_t capacity, size_t* count);
ISOSTEP_API IsostepStatus isostep_world_body(IsostepWorld* world, uint32_t id, IsostepBody* body);
/* Like the next two, it writes no zero after the text. */
ISOSTEP_API IsostepStatus isostep_world_body_name(IsostepWorld* world, uint32_t id, void* buffer,
                                                  size_t capacity, size_t* count);
ISOSTEP_API IsostepStatus isostep_world_player_id(IsostepWorld* world, uint32_t seat_id,
                                                  void* buffer, size_t capacity, size_t* count);
ISOSTEP_API IsostepStatus isostep_world_seat_data(IsostepWorld* world, uint32_t seat_id,
                                                  void* buffer, size_t capacity, size_t* count);
ISOSTEP_API IsostepStatus isostep_world_seats(IsostepWorld* world, IsostepSeat* seats,
                                              size_t capacity, size_t* count);
ISOSTEP_API IsostepStatus isostep_world_game_data(IsostepWorld* world, void* buffer,
                                                  size_t capacity, size_t* count);
/* Of a match that has finished. */
ISOSTEP_API IsostepStatus isostep_world_result(IsostepWorld* world, void* buffer, size_t capacity,
                                               size_t* count);
/* Those of the last tick or, of a client, all that its last update brought. */
ISOSTEP_API IsostepStatus isostep_world_events(IsostepWorld* world, IsostepEvent* events,
                                               size_t capacity, size_t* count);
ISOSTEP_API IsostepStatus isostep_world_snapshot(IsostepWorld* world, void* buffer, size_t capacity,
                                                 size_t* count);

/* body_id is 0 if nothing was hit. */
typedef struct IsostepHit {
    IsostepPosition point;
    IsostepVec3 normal;
    float distance;
    float fraction;
    uint32_t body_id, shape, child, tag, triangle;
} IsostepHit;

/* Which shapes a query sees. */
typedef struct IsostepQueryFilter {
    uint32_t struct_size;
    uint32_t include_sensors;
    /* Those whose category has one of these bits, or all if 0. */
    uint64_t mask;
    const uint32_t* ignore_bodies;
    size_t ignore_body_count;
} IsostepQueryFilter;

/* The first hit. filter may be NULL. */
ISOSTEP_API IsostepStatus isostep_world_cast_ray(IsostepWorld* world, const IsostepPosition* origin,
                                                 const IsostepVec3* translation,
                                                 const IsostepQueryFilter* filter, IsostepHit* hit);
/* Answers any encoded Query with an encoded QueryResult. */
ISOSTEP_API IsostepStatus isostep_world_query(IsostepWorld* world, const void* query, size_t size,
                                              void* buffer, size_t capacity, size_t* count);

/* Commands. Each takes effect at once, or fails and changes nothing. */

enum {
    ISOSTEP_SHAPE_SPHERE = 1,
    ISOSTEP_SHAPE_CAPSULE = 2,
    ISOSTEP_SHAPE_BOX = 3,
    ISOSTEP_SHAPE_ASSET = 4
};

/* Those of one list have one struct_size. */
typedef struct IsostepShapeDef {
    uint32_t struct_size;
    uint32_t kind;
    /* 0 is the first category, and a mask of all. */
    uint64_t category, mask;
    const char* asset_id;
    /* A box's half extents. A radius is x, and a capsule's half height y. */
    IsostepVec3 size;
    /* Within the body. */
    IsostepVec3 position;
    IsostepQuat rotation;
    /* All zeros stand for all ones. */
    IsostepVec3 scale;
    /* 0 is that of water. */
    float density;
    /* It is 0.6 unless has_friction is set. */
    float friction;
    uint32_t has_friction;
    float restitution;
    uint32_t tag;
    int32_t group;
    uint32_t sensor;
} IsostepShapeDef;

typedef struct IsostepBodyDef {
    uint32_t struct_size;
    /* 0 asks the world to assign one. */
    uint32_t id;
    const char* name;
    const IsostepShapeDef* shapes;
    size_t shape_count;
    IsostepPosition position;
    IsostepQuat rotation;
    IsostepVec3 linear_velocity;
    IsostepVec3 angular_velocity;
    /* Dynamic if 0. */
    uint32_t type;
    /* From the shapes if 0. */
    float mass;
    float linear_damping;
    float angular_damping;
    uint32_t bullet;
    /* It is in no collision or query. A template to copy is so. */
    uint32_t disabled;
} IsostepBodyDef;

/* A pointer to an id or to a new value may be NULL, to leave that out. */
ISOSTEP_API IsostepStatus isostep_world_create_body(IsostepWorld* world, const IsostepBodyDef* body,
                                                    uint32_t* id);
ISOSTEP_API IsostepStatus isostep_world_copy_body(IsostepWorld* world, uint32_t template_body_id,
                                                  const IsostepPosition* position,
                                                  const IsostepQuat* rotation, uint32_t* id);
ISOSTEP_API IsostepStatus isostep_world_destroy_body(IsostepWorld* world, uint32_t id);
ISOSTEP_API IsostepStatus isostep_world_teleport_body(IsostepWorld* world, uint32_t id,
                                                      const IsostepPosition* position,
                                                      const IsostepQuat* rotation);
ISOSTEP_API IsostepStatus isostep_world_set_velocity(IsostepWorld* world, uint32_t id,
                                                     const IsostepVec3* linear,
                                                     const IsostepVec3* angular);
/* At a point in the world or, with NULL, at the centre of mass. A force lasts for the next step. */
ISOSTEP_API IsostepStatus isostep_world_apply_impulse(IsostepWorld* world, uint32_t id,
                                                      const IsostepVec3* impulse,
                                                      const IsostepPosition* point);
ISOSTEP_API IsostepStatus isostep_world_apply_force(IsostepWorld* world, uint32_t id,
                                                    const IsostepVec3* force,
                                                    const IsostepPosition* point);
ISOSTEP_API IsostepStatus isostep_world_set_game_data(IsostepWorld* world, const void* data,
                                                      size_t size);
ISOSTEP_API IsostepStatus isostep_world_emit_event(IsostepWorld* world, uint32_t game_kind,
                                                   uint32_t seat_id, uint32_t body_id,
                                                   const void* data, size_t size);
ISOSTEP_API IsostepStatus isostep_world_finish(IsostepWorld* world, const void* result,
                                               size_t size);
/* Any commands, as an encoded Batch. Unless count is NULL it lists the ids that they create, and
 * needs room for one for each command before it applies any. */
ISOSTEP_API IsostepStatus isostep_world_apply(IsostepWorld* world, const void* batch, size_t size,
                                              uint32_t* ids, size_t capacity, size_t* count);
/* Only in a call of the rules: the next of the tick's random numbers. */
ISOSTEP_API IsostepStatus isostep_world_random(IsostepWorld* world, uint64_t* bits);

/* ---- Clients ---- */

typedef struct IsostepClient IsostepClient;

typedef struct IsostepLabel {
    const char* name;
    const char* value;
} IsostepLabel;

/* docs/client.md says more of each. */
typedef struct IsostepClientOptions {
    uint32_t struct_size;
    /* 0 takes any free seat. */
    uint32_t seat_id;
    /* ws://HOST:PORT or wss:// for a web port, or HOST:PORT for gRPC, which a slim library lacks.
     */
    const char* address;
    const char* world_id;
    const char* player_id;
    const char* token;
    /* PEM of those who may have signed the server's certificate, and the name in it. */
    const char* tls_authorities;
    const char* tls_server_name;
    /* 16 to 64 secret bytes, with which the seat can be taken back after a restart. */
    IsostepBytes resume_token;
    const IsostepLabel* labels;
    size_t label_count;
    /* NULL means those that the library was built with, if any. */
    const IsostepRules* rules;
    /* For gRPC. A web port's URL says so itself. */
    uint32_t tls;
    uint32_t spectator;
    uint32_t thin;
    uint32_t predicts;
    uint32_t no_udp;
    /* A lost connection ends it. */
    uint32_t no_reconnect;
    /* It is ready only once isostep_client_set_ready is called. */
    uint32_t not_ready;
    uint32_t workers;
    uint32_t join_timeout_ms;
    uint32_t reconnect_timeout_ms;
    /* To try a game on a bad network. */
    uint32_t simulated_round_trip_ms;
    uint32_t simulated_jitter_ms;
    float simulated_loss;
    /* At most so many ticks are predicted. */
    uint32_t max_prediction_ticks;
} IsostepClientOptions;

/* Blocks until the world's state is held. If the match has finished already, the client has only
 * its result and an empty world, and its one notice is ENDED. */
ISOSTEP_API IsostepStatus isostep_client_join(const IsostepClientOptions* options,
                                              IsostepClient** client);
/* Gives up the seat. The last state stays readable. */
ISOSTEP_API IsostepStatus isostep_client_leave(IsostepClient* client);
/* Leaves first. Its world's handle ends with it. */
ISOSTEP_API IsostepStatus isostep_client_destroy(IsostepClient* client);
ISOSTEP_API IsostepStatus isostep_client_world(IsostepClient* client, IsostepWorld** world);

/* A client has no thread, so call this for each picture. It takes what has arrived, sends what is
 * due, and predicts. A bot may let it wait up to wait_ms for news. */
ISOSTEP_API IsostepStatus isostep_client_update(IsostepClient* client, uint32_t wait_ms);

enum {
    /* The state was replaced, or moved on by a tick, and has the server's hash. */
    ISOSTEP_NOTICE_LOADED = 1,
    ISOSTEP_NOTICE_TICKED = 2,
    /* The replica's hash is not server_hash. It stands still until it is loaded again. */
    ISOSTEP_NOTICE_DESYNCED = 3,
    /* The text is the server's summary of that desync. */
    ISOSTEP_NOTICE_AUDITED = 4,
    /* The text of each of these four says why. */
    ISOSTEP_NOTICE_RECONNECTING = 5,
    ISOSTEP_NOTICE_INPUT_REJECTED = 6,
    ISOSTEP_NOTICE_BECAME_THIN = 7,
    /* The last. Its status is ISOSTEP_OK if the client left, or the match is over with a result. */
    ISOSTEP_NOTICE_ENDED = 8,
    ISOSTEP_NOTICE_RESUMED = 9
};

enum {
    ISOSTEP_LOAD_JOIN = 1,
    ISOSTEP_LOAD_DESYNC = 2,
    /* The backend reset the world, so the tick may have gone back. */
    ISOSTEP_LOAD_RESET = 3,
    ISOSTEP_LOAD_RESUME = 4
};

/* Pass over a kind that you do not know. The pointers last until the next update. */
typedef struct IsostepNotice {
    uint64_t tick;
    uint64_t hash;
    uint64_t server_hash;
    uint32_t kind;
    IsostepStatus status;
    /* Of ENDED: an isostep.v1.CloseReason, or 0 if the server gave none. */
    uint32_t close_reason;
    /* Of LOADED. */
    uint32_t load_cause;
    const char* text;
    IsostepBytes result;
} IsostepNotice;

/* What the last update brought, in order. */
ISOSTEP_API IsostepStatus isostep_client_notices(IsostepClient* client, IsostepNotice* notices,
                                                 size_t capacity, size_t* count);

typedef struct IsostepClientInfo {
    uint32_t struct_size;
    /* 0 for a spectator. */
    uint32_t seat_id;
    /* The session has not ended. */
    uint32_t active;
    uint32_t thin;
    uint32_t paused;
    uint32_t uses_udp;
    uint64_t predicted_tick;
    uint64_t rollbacks;
    uint64_t reconnects;
    uint64_t missing_inputs;
    float round_trip_ms;
    float jitter_ms;
    float loss;
    uint32_t input_delay_ticks;
} IsostepClientInfo;

ISOSTEP_API IsostepStatus isostep_client_info(IsostepClient* client, IsostepClientInfo* info);
/* It holds until it is changed. */
ISOSTEP_API IsostepStatus isostep_client_set_input(IsostepClient* client,
                                                   const IsostepInput* input);
ISOSTEP_API IsostepStatus isostep_client_send_message(IsostepClient* client, const void* data,
                                                      size_t size);
ISOSTEP_API IsostepStatus isostep_client_set_ready(IsostepClient* client);
/* What it is sent as a thin client. With no centre, the view follows the seat's body. */
ISOSTEP_API IsostepStatus isostep_client_set_view(IsostepClient* client, float radius,
                                                  const IsostepPosition* center,
                                                  uint32_t bytes_per_s);
ISOSTEP_API IsostepStatus isostep_client_renew_token(IsostepClient* client, const char* token);

/* ---- Recordings ---- */

enum {
    /* Every hash here is the recorded one or, of evidence, the server's. */
    ISOSTEP_REPLAY_AGREES = 1,
    /* Of evidence: this machine gets the hash of the replica that desynced. */
    ISOSTEP_REPLAY_AS_REPLICA = 2,
    ISOSTEP_REPLAY_DIFFERS = 3
};

typedef struct IsostepReplay {
    uint32_t struct_size;
    uint32_t verdict;
    /* The last that was run, and this machine's hash of it. */
    uint64_t tick;
    uint64_t hash;
    /* Of a desync or a divergence, or else empty. It lasts until this thread's next replay. */
    const char* summary;
} IsostepReplay;

/* Runs a recording or a desync's evidence on this machine. rules may be NULL. */
ISOSTEP_API IsostepStatus isostep_replay(const char* file, const IsostepRules* rules,
                                         IsostepReplay* replay);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
