/* `tritium list`: names the registered structures. Where a program reads the output, each line is
 * a bare name. */
#include "cli/commands.h"

#include <tritium/structure.h>
#include <unistd.h>

tri_status command_list(int argc, char **argv) {
    if (argc != 1) return command_usage(argv[0]);
    bool is_for_a_person = isatty(STDOUT_FILENO);
    for (const tri_structure *structure = tri_structures(); structure;
         structure = structure->next) {
        if (is_for_a_person)
            printf("%-20s %s\n", structure->name, structure->summary);
        else
            puts(structure->name);
    }
    return TRI_OK;
}
