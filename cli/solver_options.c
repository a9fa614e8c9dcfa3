/* Parses the solver's options. Zero means "the default" in a tri_options, so limits refuse it. */
#include "cli/solver_options.h"

#include "contracts/status.h"

#include <stdlib.h>
#include <string.h>

struct name {
    const char *text;
    unsigned value;
};

static const struct name solvers[] = {
    {"auto", TRI_SOLVER_AUTO}, {"search", TRI_SOLVER_SEARCH}, {"sat", TRI_SOLVER_SAT}, {0}};

static const struct name optimisations[] = {
    {"formula-cache", TRI_FORMULA_CACHE},
    {"encoder-optimisations", TRI_ENCODER_OPTIMISATIONS},
    {"windows", TRI_WINDOWS},
    {"fine-grained-modifies", TRI_FINE_GRAINED_MODIFIES},
    {"propagation", TRI_PROPAGATION},
    {0},
};

/* Looks up the first `length` characters of `word`, and ors its value into `value`. */
static tri_status parse_name(const char *what, const struct name *names, const char *word,
                             size_t length, unsigned *value) {
    for (const struct name *name = names; name->text; name++) {
        if (strlen(name->text) != length || strncmp(name->text, word, length) != 0) continue;
        *value |= name->value;
        return TRI_OK;
    }
    status_fail(TRI_BAD_INPUT, "unknown %s \"%.*s\"; the %ss are", what, (int)length, word, what);
    for (const struct name *name = names; name->text; name++) status_append(" %s", name->text);
    return TRI_BAD_INPUT;
}

static tri_status parse_optimisations(const char *list, unsigned *disabled) {
    for (;; list++) {
        size_t length = strcspn(list, ",");
        tri_status status = parse_name("optimisation", optimisations, list, length, disabled);
        list += length;
        if (status != TRI_OK || !*list) return status;
    }
}

static tri_status parse_amount(const char *option, const char *unit, const char *word, double least,
                               double most, double *amount) {
    char *end;
    double value = strtod(word, &end);
    if (*end || !(value >= least && value <= most))
        return status_fail(TRI_BAD_INPUT, "--%s takes a number of %s from %g to %g, not \"%s\"",
                           option, unit, least, most, word);
    *amount = value;
    return TRI_OK;
}

tri_status solver_option_parse(enum solver_option option, const char *argument,
                               tri_options *options) {
    tri_status status = TRI_OK;
    unsigned solver = 0;
    double amount = 0;
    switch (option) {
    case OPTION_SOLVER:
        status = parse_name("solver", solvers, argument, strlen(argument), &solver);
        options->solver = (tri_solver)solver;
        break;
    case OPTION_NO_GENERATOR: options->no_generator = true; break;
    case OPTION_BUDGET:
        status = parse_amount("budget", "steps", argument, 1, 1e18, &amount);
        options->budget = (uint64_t)amount;
        break;
    case OPTION_DEADLINE:
        return parse_amount("deadline", "seconds", argument, 1e-6, 1e9, &options->deadline_seconds);
    case OPTION_MEMORY_LIMIT:
        status =
            parse_amount("memory-limit", "MiB", argument, 1, (double)(SIZE_MAX >> 21), &amount);
        options->memory_limit = (size_t)(amount * (1 << 20));
        break;
    case OPTION_DISABLE: return parse_optimisations(argument, &options->disabled);
    case SOLVER_OPTIONS_END: break;
    }
    return status;
}
