/* The commands, each declared once, and what they share. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include <stdio.h>
#include <tritium/status.h>

/* X(name, arguments, what it does). Command `name` is `command_name` in cli/name.c. */
#define COMMANDS(X) X(help, "", "Prints this text")

/* A command sees its own name as argv[0], with getopt reset. Whatever status it returns other than
 * TRI_OK has its message printed on standard error and decides the exit status. */
#define DECLARE_COMMAND(name, arguments, summary) tri_status command_##name(int argc, char **argv);
COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

/* Fails with the usage line of the command called `name`. */
tri_status command_usage(const char *name);

/* Opens `path` for reading, where "-" is standard input. */
tri_status command_open(const char *path, FILE **file);
void command_close(FILE *file);

#endif
