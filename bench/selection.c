/* Selection against monitoring everything, and against random sampling at equal cost. */
#include "bench/selection/selection.h"

#include "bench/harness.h"

#include <stdlib.h>

void choose(const char *policy) {
    if (tri_select(policy)) bench_wrong(tri_message());
}

const char *random_at(double rate, int seed) {
    static char text[64];
    snprintf(text, sizeof text, "random,rate=%.9f,seed=%d", rate, seed);
    return text;
}

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

int main(void) {
    if (getenv("TRITIUM_SELECT"))
        bench_wrong("TRITIUM_SELECT is set, and would override each policy");
    measure_streams();
    measure_rules();
    measure_signatures();
    measure_checks();
    return bench_finish();
}
