#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <string.h>

Test(commands, an_unknown_command_lists_the_known_ones) {
    struct shell_result result = shell_run("$BUILD/tritium frobnicate 2>&1");
    cr_assert_eq(result.status, 2);
    cr_assert_not_null(strstr(result.output, "unknown command \"frobnicate\""));
    cr_assert_not_null(strstr(result.output, " help"));
}

Test(commands, output_that_cannot_be_written_is_an_error) {
    cr_assert_eq(shell_run("$BUILD/tritium help >/dev/full 2>/dev/null").status, 2);
}
