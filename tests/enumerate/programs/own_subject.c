/* A user's program that loops over a subject of its own, or offers the commands for it. */
#include <tritium/cli.h>
#include <tritium/subject.h>

struct token {
    double undescribed;
};

struct pair {
    struct token *first, *second;
    int weight;
};

TRI_FEATURELESS(token, struct token);
TRI_STRUCT(pair, struct pair, TRI_LINK(first, token), TRI_LINK(second, token), TRI_INT(weight));

TRI_INVARIANT(pair, p) { tri_clause("the first is there", tri_some(p->first)); }

static bool is_pair(const void *structure) {
    const struct pair *pair = structure;
    return TRI_READ(pair->first) != NULL;
}

static tri_bounds pair_bounds(long long size) { return (tri_bounds){{{"pair.weight", 1, size}}}; }

TRI_SUBJECT(pair, "pair", "Two tokens", .predicate = is_pair, .bounds = pair_bounds);

int main(int argc, char **argv) {
    if (argc > 1) return tri_main(argc, argv);
    int aliased = 0;
    TRI_FOR_EACH(pair, p, NULL, &(tri_enumeration){.size = 2, .threads = 1})
        aliased += p->first == p->second;
    printf("%d aliased\n", aliased);
    return 0;
}
