/* A Criterion suite of which only `balanced` may pass. */
#include <tritium/monitor_criterion.h>
#include <tritium/rules.h>

TRI_EVENT(take, int);
TRI_EVENT(give, int);
TRI_RULE_RELEASED(balanced, take, give);

TRI_MONITORED_TEST(locks, balanced, .timeout = 60) {
    TRI_EMIT(take, 1);
    TRI_EMIT(give, 1);
}

TRI_MONITORED_TEST(locks, taken_twice) {
    TRI_EMIT(take, 1);
    TRI_EMIT(take, 1);
}

TRI_MONITORED_TEST(locks, kept) { TRI_EMIT(take, 1); }

Test(plain, kept) { TRI_EMIT(take, 1); }
