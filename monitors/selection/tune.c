/* Searches a policy's settings, one at a time, until no change helps.
 *
 * A tuning has to hold on runs that differ from the recording. So it is the same for all sites,
 * whose lines move, and a trial is scored on random halves of the recording as well as on the
 * whole, each with its own seed, so that none wins by luck. */
#include "contracts/status.h"
#include "monitors/selection/recording.h"

#include <math.h>

enum { SEEDS = 9 };

/* A smaller gain is not worth leaving the defaults for. */
static const double least_gain = 0.0005;

static tri_status score(const tri_recording *recording, double cost, struct policy policy,
                        double *mean) {
    *mean = 0;
    for (int i = 0; i < SEEDS; i++, policy.seed++) {
        tri_replay replay;
        tri_status status =
            recording_replay(recording, &policy, i > 0 && recording->count > 1, &replay);
        if (status != TRI_OK) return status;
        *mean += ((double)replay.unique_kept / (double)replay.unique_total -
                  cost * (double)replay.monitors / (double)replay.chances) /
                 SEEDS;
    }
    return TRI_OK;
}

tri_status recording_tune(const tri_recording *recording, double cost, struct policy *policy) {
    if (!recording->count)
        return status_fail(TRI_BAD_INPUT, "the recording has no rows to tune on");
    double best;
    tri_status status = score(recording, cost, *policy, &best);
    for (bool improved = true; improved;) {
        improved = false;
        for (const struct setting *setting = settings; setting->name; setting++) {
            if (!(setting->kinds & policy->kind)) continue;
            for (const double *value = setting->trials; status == TRI_OK && !isnan(*value);
                 value++) {
                if (*value == *setting_in(policy, setting)) continue;
                struct policy trial = *policy;
                *setting_in(&trial, setting) = *value;
                double mean;
                status = score(recording, cost, trial, &mean);
                if (status != TRI_OK || mean < best + least_gain) continue;
                *policy = trial;
                best = mean;
                improved = true;
            }
        }
    }
    return status;
}
