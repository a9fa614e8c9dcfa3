/* A program with a rule and a heap check, and no code about selection. Try:
 *
 *     TRITIUM_SELECT=adaptive build/examples/selection
 *     TRITIUM_RECORD=run.csv build/examples/selection && build/tritium tune run.csv
 *     TRITIUM_TRACES=run.jsonl build/examples/selection && build/tritium traces run.jsonl */
#include <stdlib.h>
#include <tritium.h>
#include <tritium/monitor.h>

struct session {
    int requests[8], count;
};

TRI_STRUCT(session, struct session, TRI_INT(count));

TRI_INVARIANT(session, s) { tri_clause("the requests fit", tri_le(s->count, 8)); }

TRI_EVENT(opened, struct session *);
TRI_EVENT(served, struct session *);
TRI_EVENT(closed, struct session *);

TRI_RULE(sessions_end, session) {
    tri_on(opened, session);
    tri_on(served, session);
    tri_on(closed, session);
    tri_regex("opened served* closed");
}

static tri_status serve(int requests) {
    struct session session = {.count = 0};
    TRI_EMIT(opened, &session);
    for (; session.count < requests; session.count++) TRI_EMIT(served, &session);
    TRI_EMIT(closed, &session);
    TRI_END(&session);
    return TRI_CHECK(session, &session);
}

/* The argument is how many lengths of session there are. */
int main(int argc, char **argv) {
    int lengths = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 3;
    for (int i = 0; i < 1000 && lengths > 0; i++)
        if (serve(i % lengths) != TRI_OK) return 1;
    return 0;
}
