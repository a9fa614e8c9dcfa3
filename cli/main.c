/* The `tritium` command. The bundled structures register themselves as it starts. */
#include <tritium/cli.h>

int main(int argc, char **argv) { return tri_main(argc, argv); }
