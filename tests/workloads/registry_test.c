/* A program of the user's gets the commands for its own structure, and for no other. */
#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

#define PROGRAM "$BUILD/own_structure"

static void expect_run(const char *arguments, const char *file, int status, const char *words) {
    struct shell_result result =
        shell_run("printf '%s' | " PROGRAM " run %s 2>&1", file, arguments);
    cr_expect(result.status == status && strstr(result.output, words), "%s gave %d:\n%s", arguments,
              result.status, result.output);
}

Test(registry, a_structure_of_the_users_gets_the_commands) {
    struct shell_result built =
        shell_run("$CC $CFLAGS -std=gnu11 -Wall -Wextra -Wshadow -Werror -Iinclude "
                  "tests/workloads/programs/own_structure.c $BUILD/libtritium.a $LIBS -pthread "
                  "-o " PROGRAM " 2>&1");
    cr_assert_eq(built.status, 0, "%s", built.output);

    cr_expect_str_eq(shell_run(PROGRAM " list").output, "clash\nclash\nstack\n");
    expect_run("stack -", "add 205\nadd 7\nadd 7\nfind 7\nfind 5\nprint", 0,
               "true\ntrue\ntrue\ntrue\nfalse\n205 7 7\n");
    expect_run("stack - --implementation", "add 205\nprint", 0, "true\n5\n");
    expect_run("stack - --check", "add 7\nadd 205", 1, "pushed on top");
    expect_run("stack -", "add 1\nadd 2\nadd 3\nadd 4", 1, "standard input, line 4");
    expect_run("stack -", "remove 1", 2, "line 1: stack has no operation \"remove\"");
    expect_run("stack - --check", "find 1", 2, "a contract for \"find\", but no implementation");
    expect_run("clash -", "", 2, "two structures are registered as \"clash\"");
}
