/* Takes a trial's samples, and keeps a slow solver from holding up the benchmark. */
#include "bench/execute/trial.h"

#include "bench/harness.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_here(const struct row *row, struct trial *trial) {
    row->run(row, trial);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    trial->peak_megabytes = (double)usage.ru_maxrss * 1024 / 1e6;
}

void trial_run(const struct row *row, struct trial *trial, bool in_place) {
    if (in_place) {
        run_here(row, trial);
        return;
    }
    struct trial *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) bench_wrong("no memory for a trial");
    *shared = *trial;
    fflush(stdout);
    pid_t child = fork();
    if (!child) {
        run_here(row, shared);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status) {
        fprintf(stderr, "%s, size %d: the trial did not finish\n", row->subject, row->size);
        bench_wrong("a trial failed");
    }
    *trial = *shared;
    munmap(shared, sizeof *shared);
}

bool sample_begin(const struct row *row, struct trial *trial) {
    double left = trial->allowance - trial->seconds;
    if (trial->samples == row->samples || left <= 0) return false;
    /* Twice what is left, since a deadline also runs while the machine does other work. */
    tri_options options = trial->options;
    options.deadline_seconds = fmin(options.deadline_seconds, 2 * left + 0.01);
    if (tri_set_options(&options) != TRI_OK) bench_wrong(tri_message());
    trial->started = bench_seconds();
    return true;
}

bool sample_end(struct trial *trial, tri_status status, int calls) {
    double seconds = bench_seconds() - trial->started;
    if (status != TRI_OK && status != TRI_GAVE_UP) bench_wrong(tri_message());
    trial->seconds += seconds;
    trial->sample_seconds[trial->samples++] = seconds / calls;
    trial->calls += calls;
    trial->given_up += status == TRI_GAVE_UP;
    return status == TRI_OK;
}
