/* Runs shell commands from tests. $BUILD names the build folder, and $CC the compiler. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

struct shell_result {
    int status;         /* the exit status, or 128 plus the signal */
    const char *output; /* standard output; lives until the next shell_run */
};

/* Runs the formatted command from the project's root. Add `2>&1` to see errors too. */
__attribute__((format(printf, 1, 2))) struct shell_result shell_run(const char *format, ...);

#endif
