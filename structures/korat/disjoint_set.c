/* Korat's union-find forests, as an array of records. */
#include <tritium/subject.h>

struct record {
    int parent, rank;
};

struct sets {
    struct record *records;
    int size;
};

TRI_STRUCT(record, struct record, TRI_INT(parent), TRI_INT(rank));
TRI_STRUCT(sets, struct sets, TRI_ARRAY(records, record, size), TRI_INT(size));

static tri_int parent(TRI_TERM(sets) s, tri_int i) { return tri_at(s->records, i)->parent; }
static tri_int rank(TRI_TERM(sets) s, tri_int i) { return tri_at(s->records, i)->rank; }

TRI_INVARIANT(sets, s) {
    tri_int indexes = tri_indexes(s->records);
    tri_clause("parents are records", tri_all(i, indexes, tri_lt(parent(s, i), s->size)));
    tri_clause("ranks rise towards the roots",
               tri_all(i, indexes,
                       tri_or(tri_eq(parent(s, i), i), tri_lt(rank(s, i), rank(s, parent(s, i))))));
    tri_clause("roots number no more than records of rank 0",
               tri_le(tri_count(tri_filter(i, indexes, tri_eq(parent(s, i), i))),
                      tri_count(tri_filter(i, indexes, tri_eq(rank(s, i), 0)))));
}

static bool is_forest(const void *structure) {
    const struct sets *sets = structure;
    const struct record *records = TRI_READ(sets->records);
    int size = TRI_READ(sets->size), roots = 0, of_rank_zero = 0;
    for (int i = 0; i < size; i++) {
        int above = TRI_READ(records[i].parent);
        if (above < 0 || above >= size) return false;
        if (above != i && TRI_READ(records[i].rank) >= TRI_READ(records[above].rank)) return false;
        roots += above == i;
        of_rank_zero += TRI_READ(records[i].rank) == 0;
    }
    return roots <= of_rank_zero;
}

TRI_SUBJECT(sets, "korat/disjoint-set", "Union-find forests of up to N records",
            .predicate = is_forest);
