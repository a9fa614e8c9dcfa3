/* The `tritium` command as a function, so that a program can offer it for its own structures. */
#ifndef TRITIUM_CLI_H
#define TRITIUM_CLI_H

#include <tritium/status.h>

/* Runs the command named by argv[1]. Returns the exit status: 0 fine, 1 a violation was found,
 * 2 bad usage or input, 3 gave up. */
TRI_API int tri_main(int argc, char **argv);

#endif
