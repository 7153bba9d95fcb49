/* A predicting player that steers in circles until the match ends, and prints each tick's hash. */
#include <inttypes.h>
#include <isostep.h>
#include <stdio.h>
#include <stdlib.h>

static void check(IsostepStatus status) {
    if (status != ISOSTEP_OK) {
        fprintf(stderr, "%s\n", isostep_last_error());
        exit(3); /* NOLINT(concurrency-mt-unsafe): it has one thread. */
    }
}

/* Returns the status with which the match ended, or -1 if it goes on. */
static int print_notices(IsostepClient* client) {
    size_t count = 0;
    isostep_client_notices(client, NULL, 0, &count);
    IsostepNotice* const notices = calloc(count + 1, sizeof(IsostepNotice));
    check(isostep_client_notices(client, notices, count, &count));
    int ending = -1;
    for (const IsostepNotice* each = notices; each < notices + count; ++each) {
        if (each->kind == ISOSTEP_NOTICE_TICKED || each->kind == ISOSTEP_NOTICE_DESYNCED) {
            printf("tick %" PRIu64 " %016" PRIx64 "\n", each->tick, each->hash);
        } else if (each->kind == ISOSTEP_NOTICE_ENDED) {
            fputs(each->text, stderr);
            ending = each->status;
        }
    }
    free(notices);
    return ending;
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fputs("usage: c_bot ADDRESS WORLD\n", stderr);
        return 2;
    }
    const IsostepClientOptions options = {
        .struct_size = sizeof(options), .address = argv[1], .world_id = argv[2], .predicts = 1};
    setvbuf(stdout, NULL, _IONBF, 0);
    IsostepClient* client = NULL;
    check(isostep_client_join(&options, &client));
    IsostepWorld* world = NULL;
    IsostepWorldInfo about = {.struct_size = sizeof(about)};
    check(isostep_client_world(client, &world));
    check(isostep_world_info(world, &about));
    printf("runs rules: %s\n", about.runs_rules ? "yes" : "no");

    IsostepClientInfo info = {.struct_size = sizeof(info)};
    int ending = -1;
    while (ending < 0) {
        check(isostep_client_info(client, &info));
        const IsostepInput input = {.move_z = -ISOSTEP_AXIS_MAX,
                                    .view_yaw = (uint32_t)(info.predicted_tick * 200 % 65536)};
        check(isostep_client_set_input(client, &input));
        check(isostep_client_update(client, 10));
        ending = print_notices(client);
    }
    check(isostep_client_destroy(client));
    return ending == ISOSTEP_OK ? 0 : 3;
}
