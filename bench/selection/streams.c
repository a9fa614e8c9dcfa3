/* A million chances at one site, replayed under each policy. */
#include "bench/harness.h"
#include "bench/selection/selection.h"
#include "monitors/random.h"

#include <stdbool.h>

enum { CHANCES = 1000000, SEEDS = 21 };

static const struct stream {
    const char *name;
    long new_from, new_to; /* the chances that are all different */
    double new_share;      /* of the others */
    double most_monitors, least_kept;
} streams[] = {
    {"all the same", 0, 0, 0, 2500, 0},
    {"all different", 0, CHANCES, 0, 0, 99},
    {"10 different, then the same", 0, 10, 0, 2500, 0},
    {"the same, then different from 1,000", 1000, CHANCES, 0, 0, 99},
    {"the same, then different from 500,000", 500000, CHANCES, 0, 0, 99},
    {"1% different, at random", 0, 0, 0.01, 0, 0},
};

struct result {
    double monitors, kept; /* medians; the second in per cent */
};

static tri_recording *record(const struct stream *stream) {
    FILE *file = tmpfile();
    if (!file) bench_wrong("no temporary file");
    uint64_t seed = 1;
    fputs("site,trace\n", file);
    for (long i = 0; i < CHANCES; i++) {
        bool is_new = (i >= stream->new_from && i < stream->new_to) ||
                      random_fraction(&seed) < stream->new_share;
        fprintf(file, "s,%ld\n", is_new ? i : -1);
    }
    rewind(file);
    tri_recording *recording;
    if (tri_recording_read(file, &recording)) bench_wrong(tri_message());
    fclose(file);
    return recording;
}

static struct result replay(const tri_recording *recording, const char *policy) {
    double monitors[SEEDS], kept[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++) {
        char text[128];
        snprintf(text, sizeof text, "%s,seed=%d", policy, seed + 1);
        tri_replay counts;
        if (tri_recording_replay(recording, text, &counts)) bench_wrong(tri_message());
        monitors[seed] = (double)counts.monitors;
        kept[seed] = 100.0 * (double)counts.unique_kept / (double)counts.unique_total;
    }
    return (struct result){median(monitors, SEEDS), median(kept, SEEDS)};
}

void measure_streams(void) {
    enum { COUNT = sizeof streams / sizeof *streams };
    struct result adaptive[COUNT];
    bench_section(
        "A million chances at one site: monitors and unique traces kept, medians of 21 seeds");
    printf("  %-38s %17s %17s %17s\n", "", "valg", "adaptive", "random, as many");
    for (int i = 0; i < COUNT; i++) {
        tri_recording *recording = record(&streams[i]);
        struct result valg = replay(recording, "valg");
        adaptive[i] = replay(recording, "adaptive");
        struct result random = replay(recording, random_at(adaptive[i].monitors / CHANCES, 1));
        printf("  %-38s %9.0f %6.1f%% %9.0f %6.1f%% %9.0f %6.1f%%\n", streams[i].name,
               valg.monitors, valg.kept, adaptive[i].monitors, adaptive[i].kept, random.monitors,
               random.kept);
        tri_recording_destroy(recording);
    }
    bench_section("Adaptive on those streams");
    for (int i = 0; i < COUNT; i++) {
        if (streams[i].most_monitors)
            bench_at_most(streams[i].name, adaptive[i].monitors, streams[i].most_monitors, "",
                          "monitors");
        if (streams[i].least_kept)
            bench_at_least(streams[i].name, adaptive[i].kept, streams[i].least_kept, "%",
                           "of unique traces");
    }
}
