#include "solvers/sat/cnf.h"

/* What MiniSat keeps, allowing for the slack of its growing tables. */
enum { BYTES_FOR_A_VARIABLE = 128, BYTES_FOR_A_CLAUSE = 48, BYTES_FOR_A_LITERAL = 6 };
enum { STEPS_FOR_A_CLAUSE = 16, FEW = 6 };

void cnf_claim(struct cnf *cnf, size_t bytes) {
    work_claim_memory(cnf->work, bytes);
    cnf->claimed_bytes += bytes;
}

static void add(struct cnf *cnf, const literal *literals, uint32_t count) {
    cnf_claim(cnf, BYTES_FOR_A_CLAUSE + (size_t)BYTES_FOR_A_LITERAL * count);
    work_spend(cnf->work, STEPS_FOR_A_CLAUSE + count);
    minisat_add_clause(cnf->solver, literals, count);
    cnf->clauses++;
    for (uint32_t i = 0; cnf->keeps_copy && i <= count; i++)
        PUSH(cnf->arena, &cnf->copy, i < count ? literals[i] : 0);
}

void cnf_start(struct cnf *cnf, struct work *work, struct minisat *solver, bool keeps_copy) {
    *cnf = (struct cnf){
        .work = work, .arena = &work->scratch, .solver = solver, .keeps_copy = keeps_copy};
    RESERVE(cnf->arena, &cnf->open, 64);
    add(cnf, &(literal){cnf_variable(cnf)}, 1);
}

literal cnf_variable(struct cnf *cnf) {
    cnf_claim(cnf, BYTES_FOR_A_VARIABLE);
    return ++cnf->variables;
}

/* Drops false literals. Returns false, and drops them all, if one is true. */
static bool simplify(struct cnf *cnf, uint32_t mark) {
    uint32_t count = mark, end = cnf->open.count;
    cnf->open.count = mark;
    for (uint32_t i = mark; i < end; i++) {
        if (cnf->open.at[i] == LITERAL_TRUE) return false;
        if (cnf->open.at[i] != LITERAL_FALSE) cnf->open.at[count++] = cnf->open.at[i];
    }
    cnf->open.count = count;
    return true;
}

void cnf_end_clause(struct cnf *cnf, uint32_t mark) {
    if (simplify(cnf, mark)) add(cnf, cnf->open.at + mark, cnf->open.count - mark);
    cnf->open.count = mark;
}

void cnf_clause(struct cnf *cnf, literal a, literal b, literal c) {
    if (a == LITERAL_TRUE || b == LITERAL_TRUE || c == LITERAL_TRUE) return;
    literal literals[3];
    uint32_t count = 0;
    if (a != LITERAL_FALSE) literals[count++] = a;
    if (b != LITERAL_FALSE) literals[count++] = b;
    if (c != LITERAL_FALSE) literals[count++] = c;
    add(cnf, literals, count);
}

literal cnf_any(struct cnf *cnf, uint32_t mark) {
    if (!simplify(cnf, mark)) return LITERAL_TRUE;
    if (cnf->open.count <= mark + 1)
        return cnf->open.count == mark ? LITERAL_FALSE : cnf->open.at[--cnf->open.count];
    literal any = cnf_variable(cnf);
    for (uint32_t i = mark; i < cnf->open.count; i++)
        cnf_clause(cnf, -cnf->open.at[i], any, LITERAL_FALSE);
    cnf_push(cnf, -any);
    cnf_end_clause(cnf, mark);
    return any;
}

/* Pairs within small groups, each of which hands on one literal for "one of us". */
void cnf_at_most_one(struct cnf *cnf, uint32_t mark) {
    uint32_t count = mark;
    for (uint32_t i = mark; i < cnf->open.count; i++)
        if (cnf->open.at[i] != LITERAL_FALSE) cnf->open.at[count++] = cnf->open.at[i];
    cnf->open.count = count;
    for (uint32_t from = mark, below; from < cnf->open.count; from = below) {
        below = cnf->open.count - from <= FEW ? cnf->open.count : from + FEW - 2;
        literal one_of_these = below == cnf->open.count ? LITERAL_TRUE : cnf_variable(cnf);
        for (uint32_t i = from; i < below; i++) {
            cnf_clause(cnf, -cnf->open.at[i], one_of_these, LITERAL_FALSE);
            for (uint32_t j = from; j < i; j++)
                cnf_clause(cnf, -cnf->open.at[i], -cnf->open.at[j], LITERAL_FALSE);
        }
        if (one_of_these != LITERAL_TRUE) cnf_push(cnf, one_of_these);
    }
    cnf->open.count = mark;
}

void cnf_exactly(struct cnf *cnf, uint32_t mark, uint32_t count) {
    uint32_t end = cnf->open.count;
    if (count == 1) {
        for (uint32_t i = mark; i < end; i++) cnf_push(cnf, cnf->open.at[i]);
        cnf_end_clause(cnf, end);
        cnf_at_most_one(cnf, mark);
        return;
    }
    literal *at_least = ALLOCATE(cnf->arena, literal, (size_t)count + 2);
    for (uint32_t j = 0; j <= count + 1; j++) at_least[j] = j ? LITERAL_FALSE : LITERAL_TRUE;
    for (uint32_t i = mark; i < end; i++)
        for (uint32_t j = count + 1; j > 0; j--)
            at_least[j] = cnf_or(cnf, at_least[j], cnf_and(cnf, at_least[j - 1], cnf->open.at[i]));
    cnf_clause(cnf, at_least[count], LITERAL_FALSE, LITERAL_FALSE);
    cnf_clause(cnf, -at_least[count + 1], LITERAL_FALSE, LITERAL_FALSE);
    cnf->open.count = mark;
}

literal cnf_and(struct cnf *cnf, literal a, literal b) {
    if (a == LITERAL_FALSE || b == LITERAL_FALSE || a == -b) return LITERAL_FALSE;
    if (a == LITERAL_TRUE || b == LITERAL_TRUE || a == b) return a == LITERAL_TRUE ? b : a;
    literal both = cnf_variable(cnf);
    cnf_clause(cnf, -both, a, LITERAL_FALSE);
    cnf_clause(cnf, -both, b, LITERAL_FALSE);
    cnf_clause(cnf, both, -a, -b);
    return both;
}

literal cnf_if(struct cnf *cnf, literal condition, literal a, literal b) {
    if (condition == LITERAL_TRUE || condition == LITERAL_FALSE || a == b)
        return condition == LITERAL_FALSE ? b : a;
    if (a == LITERAL_TRUE || a == LITERAL_FALSE) return a * cnf_or(cnf, condition, a * b);
    if (b == LITERAL_TRUE || b == LITERAL_FALSE) return cnf_if(cnf, -condition, b, a);
    literal chosen = cnf_variable(cnf);
    for (literal sign = -1; sign <= 1; sign += 2) {
        cnf_clause(cnf, -condition, -sign * a, sign * chosen);
        cnf_clause(cnf, condition, -sign * b, sign * chosen);
    }
    return chosen;
}

void cnf_write(const struct cnf *cnf, FILE *file) {
    fprintf(file, "p cnf %d %llu\n", cnf->variables, (unsigned long long)cnf->clauses);
    FOR_EACH(which, &cnf->copy) fprintf(file, *which ? "%d " : "%d\n", *which);
}
