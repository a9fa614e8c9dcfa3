/* Holds each solver against brute force and the naive reference. The answers are listed by solving
 * again with those so far excluded. For a longer run:
 * SEEDS=0-100000 make test FILTER='random_problems/?*' */
#include "tests/support/random/spelling.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 12, OPTIMISATIONS = 5 };

struct tally {
    unsigned long runs, exhausted, answers, gave_up, wrong;
};

static int position_of_live(const struct problem *problem) {
    for (int i = 0; i < problem->answer_count; i++)
        if (memcmp((char *)&live, (char *)&problem->answers[i], sizeof live) == 0) return i;
    return -1;
}

/* What the solver did wrong, or NULL. */
static const char *list_answers(const struct problem *problem, tri_options options,
                                struct tally *tally) {
    const struct expression *formula = problem->formula;
    bool seen[MOST_STATES] = {false};
    for (int found = 0; found <= MOST_LISTED; found++) {
        tri_status status = spelling_execute(formula, problem, options);
        if (status != TRI_OK) {
            if (memcmp((char *)&live, (char *)&problem->before, sizeof live) != 0)
                return "it failed and changed the heap";
            /* An answer that the evaluator rejects is also reported as giving up. */
            if (status == TRI_GAVE_UP && !strstr(tri_message(), "answer breaks") &&
                !strstr(tri_message(), "after solving")) {
                if (getenv("SEEDS"))
                    fprintf(stderr, "%.*s\n", (int)strcspn(tri_message(), "\n"), tri_message());
                tally->gave_up++;
                return NULL;
            }
            tally->exhausted++;
            return status == TRI_UNSATISFIABLE && found == problem->answer_count ? NULL
                                                                                 : tri_message();
        }
        int position = position_of_live(problem);
        if (position < 0 || seen[position]) return "its answer is not one";
        seen[position] = true;
        tally->answers++;
        formula = problem_excluding(problem, formula, &problem->answers[position]);
    }
    return NULL;
}

static void hold_against_brute_force(tri_solver solver) {
    static struct problem problem;
    struct seeds seeds = seeds_to_run(120);
    struct tally tally = {0};
    for (uint64_t seed = seeds.from; seed < seeds.below && tally.wrong < 10; seed++) {
        struct dice dice = dice_seeded(seed);
        expressions_clear();
        problem_random(&dice, &problem);
        unsigned disabled[] = {0, 1u << seed % OPTIMISATIONS};
        for (int i = 0; i < 2; i++, tally.runs++) {
            tri_options options = {.solver = solver, .disabled = disabled[i], .budget = 5000000};
            const char *wrong = list_answers(&problem, options, &tally);
            if (!wrong) continue;
            fprintf(stderr, "seed %" PRIu64 ", solver %d, disabled %u: %s\n", seed, solver,
                    disabled[i], wrong);
            problem_print(stderr, &problem);
            fputs("left as:\n", stderr);
            world_print(stderr, &live);
            tally.wrong++;
            break;
        }
    }
    cr_assert_eq(tally.wrong, 0);
    cr_assert_leq(tally.gave_up, tally.runs / 20, "it gave up on %lu of %lu", tally.gave_up,
                  tally.runs);
    if (seeds.are_usual) cr_assert(tally.answers > tally.runs && tally.exhausted > tally.runs / 2);
}

Test(random_problems, search_finds_exactly_the_answers) {
    hold_against_brute_force(TRI_SOLVER_SEARCH);
}
Test(random_problems, sat_finds_exactly_the_answers) { hold_against_brute_force(TRI_SOLVER_SAT); }
Test(random_problems, auto_finds_exactly_the_answers) { hold_against_brute_force(TRI_SOLVER_AUTO); }
