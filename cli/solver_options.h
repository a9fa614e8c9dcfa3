/* The command-line options that fill in a tri_options, for any command that executes contracts. */
#ifndef CLI_SOLVER_OPTIONS_H
#define CLI_SOLVER_OPTIONS_H

#include <getopt.h>
#include <tritium/execute.h>

/* A command numbers its own long options from SOLVER_OPTIONS_END. */
enum solver_option {
    OPTION_SOLVER = 256,
    OPTION_NO_GENERATOR,
    OPTION_BUDGET,
    OPTION_DEADLINE,
    OPTION_MEMORY_LIMIT,
    OPTION_DISABLE,
    SOLVER_OPTIONS_END,
};

/* Entries for getopt_long's table. */
/* clang-format off */
#define SOLVER_OPTIONS                                              \
    {"solver", required_argument, NULL, OPTION_SOLVER},             \
    {"no-generator", no_argument, NULL, OPTION_NO_GENERATOR},       \
    {"budget", required_argument, NULL, OPTION_BUDGET},             \
    {"deadline", required_argument, NULL, OPTION_DEADLINE},         \
    {"memory-limit", required_argument, NULL, OPTION_MEMORY_LIMIT}, \
    {"disable", required_argument, NULL, OPTION_DISABLE}
/* clang-format on */

tri_status solver_option_parse(enum solver_option option, const char *argument,
                               tri_options *options);

#endif
