/* `tritium list`: names the registered structures and subjects. Where a program reads the output,
 * each line is a bare name. */
#include "cli/commands.h"

#include <tritium/structure.h>
#include <tritium/subject.h>
#include <unistd.h>

static void print_name(const char *name, const char *summary) {
    if (isatty(STDOUT_FILENO))
        printf("%-26s %s\n", name, summary);
    else
        puts(name);
}

tri_status command_list(int argc, char **argv) {
    if (argc != 1) return command_usage(argv[0]);
    for (const tri_structure *structure = tri_structures(); structure; structure = structure->next)
        print_name(structure->name, structure->summary);
    for (const tri_subject *subject = tri_subjects(); subject; subject = subject->next)
        print_name(subject->name, subject->summary);
    return TRI_OK;
}
