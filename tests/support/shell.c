#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

struct shell_result shell_run(const char *format, ...) {
    static char *output;
    static size_t capacity;

    char *command;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&command, format, arguments);
    va_end(arguments);
    cr_assert_geq(length, 0);

    setenv("BUILD", "build", 0);
    setenv("CC", "cc", 0);
    FILE *pipe = popen(command, "r");
    free(command);
    cr_assert_not_null(pipe);
    ssize_t size = getdelim(&output, &capacity, '\0', pipe);
    int status = pclose(pipe);
    return (struct shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                                 size > 0 ? output : ""};
}
