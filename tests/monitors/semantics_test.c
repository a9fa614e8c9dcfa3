/* Monitors and automata of random formulas, past-time operators included, against the definitions.
 */
#include "monitors/random.h"
#include "tests/monitors/reference.h"

#include <criterion/criterion.h>
#include <string.h>
#include <tritium/ltl.h>

static tri_verdict step(tri_monitor *monitor, unsigned letter) {
    uint64_t atoms = 0;
    for (size_t i = 0; tri_monitor_atom(monitor, i); i++)
        atoms |= (uint64_t)(letter >> (*tri_monitor_atom(monitor, i) - 'a') & 1) << i;
    return tri_monitor_step(monitor, atoms);
}

Test(semantics, a_trace_may_end_just_if_it_satisfies_the_formula) {
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        struct tree tree = random_tree(&seed, 2 + round % 13);
        tri_monitor *monitor;
        cr_assert_eq(tri_monitor_create(tree.text, TRI_MAY_END, &monitor), TRI_OK, "%s",
                     tri_message());
        for (int trace = 0; trace < 6; trace++) {
            tri_monitor_reset(monitor);
            for (struct word word = {.length = 1}; word.length <= 7; word.length++) {
                step(monitor, word.letters[word.length - 1] = random_below(&seed, 4));
                if ((tri_monitor_may_end(monitor) == TRI_OK) != tree_holds(&tree, &word))
                    cr_assert_fail("%s after %d steps", tree.text, word.length);
            }
        }
        tri_monitor_destroy(monitor);
    }
}

/* Tries every continuation of up to `limit` letters that ends in a loop. */
static tri_verdict verdict_by_search(const struct tree *tree, struct word word, int limit) {
    bool found[2] = {false, false};
    int prefix = word.length;
    for (int extra = 1; extra <= limit; extra++) {
        word.length = prefix + extra;
        for (unsigned letters = 0; letters < 1U << 2 * extra; letters++) {
            for (int i = 0; i < extra; i++) word.letters[prefix + i] = letters >> 2 * i & 3;
            for (word.loop = 1; word.loop <= extra; word.loop++)
                found[tree_holds(tree, &word)] = true;
            if (found[0] && found[1]) return TRI_UNDECIDED;
        }
    }
    return found[1] ? TRI_TRUE : TRI_FALSE;
}

Test(semantics, verdicts_come_at_the_first_step_that_decides) {
    uint64_t seed = 2;
    for (int round = 0; round < 700; round++) {
        struct tree tree = random_tree(&seed, 2 + round % 8);
        tri_monitor *monitor;
        cr_assert_eq(tri_monitor_create(tree.text, TRI_ENDLESS, &monitor), TRI_OK);
        struct word word = {.length = 0};
        for (;; word.length++) {
            tri_verdict verdict = tri_monitor_verdict(monitor);
            if (verdict != verdict_by_search(&tree, word, verdict == TRI_UNDECIDED ? 6 : 3))
                cr_assert_fail("%s after %d steps", tree.text, word.length);
            if (word.length == 5 || verdict != TRI_UNDECIDED) break;
            step(monitor, word.letters[word.length] = random_below(&seed, 4));
        }
        tri_monitor_destroy(monitor);
    }
}

enum { MAX_EDGES = 4096, MAX_NODES = 1024 };

struct hoa {
    struct {
        int source, target;
        unsigned letters, sets;
    } edges[MAX_EDGES];
    int edge_count, state_count, set_count;
};

static bool label_holds(const char *label, const char *atoms, unsigned letter) {
    bool product = true;
    for (const char *c = label; *c != ']'; c++) {
        if (*c == '|' && product) return true;
        if (*c == '|') product = true;
        if (*c == '0' || *c == '1')
            product &= (letter >> (atoms[*c - '0'] - 'a') & 1) != (c[-1] == '!');
    }
    return product;
}

static void read_hoa(char *text, struct hoa *hoa) {
    char atoms[2] = {0};
    int state = 0;
    hoa->edge_count = 0;
    for (char *line; (line = strsep(&text, "\n"));) {
        sscanf(line, "States: %d", &hoa->state_count);
        sscanf(line, "Acceptance: %d", &hoa->set_count);
        sscanf(line, "AP: %*d \"%c\" \"%c\"", &atoms[0], &atoms[1]);
        sscanf(line, "State: %d", &state);
        if (*line != '[') continue;
        cr_assert_lt(hoa->edge_count, MAX_EDGES);
        __auto_type edge = &hoa->edges[hoa->edge_count++];
        char *rest;
        edge->source = state;
        edge->target = (int)strtol(strchr(line, ']') + 1, &rest, 10);
        edge->letters = edge->sets = 0;
        for (rest = strchr(rest, '{'); rest && *rest != '}';)
            edge->sets |= 1U << strtol(rest + 1, &rest, 10);
        for (unsigned letter = 0; letter < 4; letter++)
            edge->letters |= (unsigned)label_holds(line, atoms, letter) << letter;
    }
}

/* Adds to `reach` the nodes (a state at a position) with an edge in all of `sets` into `goal`. */
static bool step_back(const struct hoa *hoa, const struct word *word, unsigned sets,
                      const bool *goal, bool *reach) {
    bool grew = false;
    for (int i = 0; i < word->length; i++) {
        int next = i + 1 < word->length ? i + 1 : word->length - word->loop;
        for (__auto_type edge = hoa->edges; edge < hoa->edges + hoa->edge_count; edge++) {
            bool *node = &reach[i * hoa->state_count + edge->source];
            if (!*node && edge->letters >> word->letters[i] & 1 && (edge->sets & sets) == sets &&
                goal[next * hoa->state_count + edge->target])
                *node = grew = true;
        }
    }
    return grew;
}

/* Emerson and Lei's fixed point: keep the nodes that can reach each set and stay among the kept. */
static bool accepts(const struct hoa *hoa, const struct word *word) {
    cr_assert_leq(hoa->state_count * word->length, MAX_NODES);
    bool fair[MAX_NODES], before[MAX_NODES];
    memset(fair, true, sizeof fair);
    do {
        memcpy(before, fair, sizeof fair);
        for (int set = -1; set < hoa->set_count; set++) {
            bool reach[MAX_NODES] = {false};
            step_back(hoa, word, set < 0 ? 0 : 1U << set, fair, reach);
            while (step_back(hoa, word, 0, reach, reach)) continue;
            memcpy(fair, reach, sizeof fair);
        }
    } while (memcmp(before, fair, sizeof fair) != 0);
    return fair[0];
}

Test(semantics, the_written_automaton_accepts_just_the_words_that_satisfy_the_formula) {
    uint64_t seed = 3;
    static struct hoa hoa;
    for (int round = 0; round < 600; round++) {
        struct tree tree = random_tree(&seed, 2 + round % 11);
        char *text;
        size_t size;
        FILE *file = open_memstream(&text, &size);
        cr_assert_eq(tri_ltl_write_hoa(tree.text, file), TRI_OK);
        fclose(file);
        read_hoa(text, &hoa);
        free(text);
        for (int trial = 0; trial < 12; trial++) {
            struct word word = {.length = 1 + trial % 5};
            word.loop = 1 + (int)random_below(&seed, (uint32_t)word.length);
            for (int i = 0; i < word.length; i++) word.letters[i] = random_below(&seed, 4);
            if (accepts(&hoa, &word) != tree_holds(&tree, &word)) cr_assert_fail("%s", tree.text);
        }
    }
}
