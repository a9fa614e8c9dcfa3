/* Each ready-made rule allows correct use, and catches its fault. */
#include "tests/monitors/catcher.h"

#include <pthread.h>
#include <tritium/rules.h>

TestSuite(ready_made, .init = catch_violations);

enum { MAP = 1, OTHER_MAP, KEYS, OTHER_KEYS, CURSOR, OTHER_CURSOR };

TRI_EVENT(has_next, int);
TRI_EVENT(next, int);
TRI_RULE_HAS_NEXT(asks_first, has_next, next);

Test(ready_made, has_next) {
    TRI_EMIT(has_next, CURSOR);
    TRI_EMIT(has_next, CURSOR);
    assert_breaks(asks_first, TRI_EMIT(next, OTHER_CURSOR));
    assert_allowed(TRI_EMIT(next, CURSOR));
    assert_breaks(asks_first, TRI_EMIT(next, CURSOR));
}

TRI_EVENT(viewed, int, int);
TRI_EVENT(iterated, int, int);
TRI_EVENT(advanced, int);
TRI_EVENT(changed, int);
TRI_RULE_NO_STALE_ITERATOR(fresh, iterated, advanced, changed);
TRI_RULE_NO_STALE_VIEW_ITERATOR(fresh_through_view, viewed, iterated, advanced, changed);

Test(ready_made, no_stale_iterator) {
    TRI_EMIT(changed, MAP);
    TRI_EMIT(iterated, MAP, CURSOR);
    TRI_EMIT(iterated, MAP, OTHER_CURSOR);
    TRI_EMIT(changed, OTHER_MAP);
    assert_allowed(TRI_EMIT(advanced, CURSOR));
    TRI_EMIT(changed, MAP);
    TRI_EMIT(iterated, MAP, OTHER_CURSOR);
    assert_allowed(TRI_EMIT(advanced, OTHER_CURSOR));
    assert_breaks(fresh, TRI_EMIT(advanced, CURSOR));
}

Test(ready_made, no_stale_iterator_through_a_view) {
    TRI_EMIT(viewed, MAP, KEYS);
    TRI_EMIT(viewed, OTHER_MAP, OTHER_KEYS);
    TRI_EMIT(changed, MAP);
    TRI_EMIT(iterated, KEYS, CURSOR);
    TRI_EMIT(iterated, OTHER_KEYS, OTHER_CURSOR);
    assert_allowed(TRI_EMIT(advanced, CURSOR));
    TRI_EMIT(changed, MAP);
    TRI_EMIT(iterated, KEYS, CURSOR);
    assert_allowed(TRI_EMIT(advanced, CURSOR));
    TRI_EMIT(changed, MAP);
    assert_allowed(TRI_EMIT(advanced, OTHER_CURSOR));
    assert_breaks(fresh_through_view, TRI_EMIT(advanced, CURSOR));
    assert_contains(caught.latest.text, "map = 1, map_view = 3, iterator = 5");
}

TRI_EVENT(inserted, int, int);
TRI_EVENT(removed, int, int);
TRI_RULE_NO_DOUBLE_INSERT(inserts_once, inserted, removed);
TRI_RULE_REMOVE_ONLY_MEMBERS(removes_members, inserted, removed);

Test(ready_made, no_double_insert_and_no_removal_of_a_non_member) {
    assert_allowed(TRI_EMIT(inserted, MAP, 10));
    assert_allowed(TRI_EMIT(inserted, OTHER_MAP, 10));
    assert_allowed(TRI_EMIT(removed, MAP, 10));
    assert_allowed(TRI_EMIT(inserted, MAP, 10));
    assert_breaks(inserts_once, TRI_EMIT(inserted, MAP, 10));
    assert_breaks(removes_members, TRI_EMIT(removed, MAP, 11));
    assert_allowed(TRI_EMIT(removed, OTHER_MAP, 10));
    assert_breaks(removes_members, TRI_EMIT(removed, OTHER_MAP, 10));
}

TRI_EVENT(created, int);
TRI_EVENT(used, int);
TRI_EVENT(destroyed, int);
TRI_RULE_NO_USE_AFTER_DESTROY(stays_dead, created, used, destroyed);

Test(ready_made, no_use_after_destroy_even_after_the_end) {
    for (int life = 0; life < 2; life++) {
        assert_allowed(TRI_EMIT(created, MAP));
        assert_allowed(TRI_EMIT(used, MAP));
        assert_allowed(TRI_EMIT(destroyed, MAP));
        assert_allowed(TRI_END(MAP));
    }
    assert_breaks(stays_dead, TRI_EMIT(used, MAP));
    TRI_EMIT(destroyed, OTHER_MAP);
    assert_breaks(stays_dead, TRI_EMIT(destroyed, OTHER_MAP));
}

TRI_EVENT(acquire, int);
TRI_EVENT(release, int);
TRI_RULE_RELEASED(gives_back, acquire, release);

Test(ready_made, every_iterator_is_released) {
    TRI_EMIT(acquire, CURSOR);
    TRI_EMIT(release, CURSOR);
    assert_allowed(TRI_END(CURSOR));
    TRI_EMIT(acquire, CURSOR);
    assert_breaks(gives_back, TRI_EMIT(acquire, CURSOR));
    TRI_EMIT(acquire, OTHER_CURSOR);
    assert_breaks(gives_back, TRI_END(OTHER_CURSOR));
    assert_contains(caught.latest.text, "owing release");
}

TRI_EVENT(owned, int);
TRI_EVENT(touched, int);
TRI_RULE_ONE_THREAD(one_owner, owned, touched);

static void *take_over(void *unused) {
    TRI_EMIT(owned, MAP);
    TRI_EMIT(touched, MAP);
    return unused;
}

Test(ready_made, one_owning_thread_until_another_takes_over) {
    TRI_EMIT(owned, MAP);
    assert_allowed(TRI_EMIT(touched, MAP));
    pthread_t thread;
    pthread_create(&thread, NULL, take_over, NULL);
    pthread_join(thread, NULL);
    cr_assert_eq(caught.count, 0);
    assert_breaks(one_owner, TRI_EMIT(touched, MAP));
}
