/* Ready-made rules. Each declares a rule called `name` over events of your own, whose objects are
 * shown in the comment. Write it at file scope, with a semicolon. */
#ifndef TRITIUM_RULES_H
#define TRITIUM_RULES_H

#include <tritium/monitor.h>

/* Takes the semicolon after a rule. */
#define TRI_RULE_ENDS_(name) extern tri_rule tri_declared_rule_##name

/* has_next(iterator), emitted when it answered yes, comes straight before each next(iterator). */
#define TRI_RULE_HAS_NEXT(name, has_next, next)     \
    TRI_RULE(name, iterator) {                      \
        tri_on(has_next, iterator);                 \
        tri_on(next, iterator);                     \
        tri_ltl("G(" #next " -> Y " #has_next ")"); \
    }                                               \
    TRI_RULE_ENDS_(name)

/* After iterate(container, iterator), no use(iterator) follows a change(container). */
#define TRI_RULE_NO_STALE_ITERATOR(name, iterate, use, change)   \
    TRI_RULE(name, container, iterator) {                        \
        tri_starts_on(iterate, container, iterator);             \
        tri_on(use, iterator);                                   \
        tri_on(change, container);                               \
        tri_ltl("G(" #use " -> (!" #change " S " #iterate "))"); \
    }                                                            \
    TRI_RULE_ENDS_(name)

/* After view(map, view) and iterate(view, iterator), no use(iterator) follows a change(map). */
#define TRI_RULE_NO_STALE_VIEW_ITERATOR(name, view, iterate, use, change)                 \
    TRI_RULE(name, map, map_view, iterator) {                                             \
        tri_starts_on(view, map, map_view);                                               \
        tri_on(iterate, map_view, iterator);                                              \
        tri_on(use, iterator);                                                            \
        tri_on(change, map);                                                              \
        tri_never("(" #view " | " #change ")+ " #iterate " (.* " #iterate ")? !" #iterate \
                  "* " #change " !" #iterate "* " #use);                                  \
    }                                                                                     \
    TRI_RULE_ENDS_(name)

/* Between two insert(container, element) there is a remove(container, element). */
#define TRI_RULE_NO_DOUBLE_INSERT(name, insert, remove) \
    TRI_RULE(name, container, element) {                \
        tri_starts_on(insert, container, element);      \
        tri_on(remove, container, element);             \
        tri_ltl("G(" #insert " -> !Y " #insert ")");    \
    }                                                   \
    TRI_RULE_ENDS_(name)

/* Each remove(container, element) takes out what an insert(container, element) put in. */
#define TRI_RULE_REMOVE_ONLY_MEMBERS(name, insert, remove) \
    TRI_RULE(name, container, element) {                   \
        tri_on(insert, container, element);                \
        tri_on(remove, container, element);                \
        tri_ltl("G(" #remove " -> Y " #insert ")");        \
    }                                                      \
    TRI_RULE_ENDS_(name)

/* After destroy(object), only create(object) may happen at that address: no use(object), and no
 * second destroy. The rule keeps a monitor for each address that was ever destroyed. */
#define TRI_RULE_NO_USE_AFTER_DESTROY(name, create, use, destroy) \
    TRI_RULE(name, object) {                                      \
        tri_starts_on(destroy, object);                           \
        tri_on(create, object);                                   \
        tri_on(use, object);                                      \
        tri_outlives_objects();                                   \
        tri_ltl("G(Y " #destroy " -> " #create ")");              \
    }                                                             \
    TRI_RULE_ENDS_(name)

/* Each acquire(iterator) has its release(iterator) before the iterator or the run ends, and before
 * the next acquire at that address. */
#define TRI_RULE_RELEASED(name, acquire, release)     \
    TRI_RULE(name, iterator) {                        \
        tri_starts_on(acquire, iterator);             \
        tri_on(release, iterator);                    \
        tri_ltl("G(" #acquire " -> X " #release ")"); \
    }                                                 \
    TRI_RULE_ENDS_(name)

/* Each use(object) is on the thread of the latest own(object). */
#define TRI_RULE_ONE_THREAD(name, own, use)      \
    TRI_RULE(name, object) {                     \
        tri_starts_on(own, object);              \
        tri_on(use, object);                     \
        tri_sample_thread();                     \
        tri_ltl("G(" #use " -> !other_thread)"); \
    }                                            \
    TRI_RULE_ENDS_(name)

#endif
