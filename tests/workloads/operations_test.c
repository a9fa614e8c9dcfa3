/* Operations files read the same however they were saved, or fail with the line and the cause. */
#include "tests/structures/model.h"
#include "workloads/operations.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <tritium/criterion.h>

static struct operations operations;

static void release(void) { free(operations.lines); }

TestSuite(operations, .fini = release);

static tri_status read_bytes(const char *structure, const char *bytes, size_t size) {
    FILE *file = fmemopen((void *)bytes, size, "r");
    cr_assert_not_null(file);
    release();
    tri_status status =
        operations_read(file, "ops", structure_named(structure), TRI_MODE_EXECUTE, &operations);
    fclose(file);
    return status;
}

Test(operations, every_way_of_saving_reads_the_same) {
    static const char *const files[] = {
        "add 10 -2\nadd 7\nget 10\nprint\n",
        "add 10 -2\r\nadd 7\r\nget 10\r\nprint",
        "add 10 -2\radd 7\rget 10\rprint\r",
        "\uFEFFADD 10 -2\nAdd 7\nGet 10\nPRINT\n",
        "# caf\xC3\xA9\n\n  add\t10   -2 \n\t\nadd +7 # seven\nget 010#\nprint\n\n",
        "add,10,-2\nadd,7,\n,,\nget,10,\nprint,,\n",
        "add; 10; -2\nadd ;7\nget;10;;;;;\nprint;\n",
        "\"add\",\"10\",\"-2\"\n\"add\",7,\"\"\n\"get\"\t\"10\"\n\"print\"\n",
    };
    static const tri_operation expected[] = {{TRI_VERB_ADD, 10, -2},
                                             {TRI_VERB_ADD, 7, 7},
                                             {TRI_VERB_GET, 10, 10},
                                             {TRI_VERB_PRINT, 0, 0}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        tri_assert_ok(read_bytes("int-tree-map", files[i], strlen(files[i])));
        cr_assert_eq(operations.count, 4, "%s", files[i]);
        for (size_t j = 0; j < 4; j++)
            cr_assert_arr_eq(&operations.lines[j].operation, &expected[j], sizeof *expected, "%s",
                             files[i]);
    }
}

Test(operations, keys_span_the_range_of_int) {
    static const char file[] = "add -2147483648\n\r\nadd 2147483647";
    tri_assert_ok(read_bytes("bst", file, strlen(file)));
    cr_assert_eq(operations.lines[0].operation.key, INT_MIN);
    cr_assert_eq(operations.lines[1].operation.key, INT_MAX);
    cr_assert_eq(operations.lines[1].number, 3);
}

static void expect_refusal(const char *structure, const char *file, const char *message) {
    tri_assert_status(read_bytes(structure, file, strlen(file)), TRI_BAD_INPUT);
    cr_expect_not_null(strstr(tri_message(), message), "%s gave: %s", file, tri_message());
}

Test(operations, a_bad_line_is_named_with_its_cause) {
    expect_refusal("bst", "add 1\r\n# note\r\npush 2", "ops, line 3: unknown operation \"push\"");
    expect_refusal("bst", "add 1\rget 1", "line 2: bst has no operation \"get\"");
    expect_refusal("bst", "add", "add takes one key");
    expect_refusal("bst", "add 1 2", "on bst, add takes one key");
    expect_refusal("bst", "print 1", "print takes nothing");
    expect_refusal("bst", "add 2147483648", "2147483648 is outside");
    expect_refusal("bst", "add -2147483649", "-2147483649 is outside");
    expect_refusal("bst", "add 99999999999999999999999", "is outside");
    expect_refusal("bst", "add 1.5", "\"1.5\" is not an integer");
    expect_refusal("bst", "add 0x10", "\"0x10\" is not an integer");
    expect_refusal("bst", "add -", "\"-\" is not an integer");
    expect_refusal("bst", "add,\" \"", "is not an integer");
    expect_refusal("bst", "add\xC2\xA0 1", "the byte 0xC2 in column 4");
    expect_refusal("bst", "add \x1B[1", "the byte 0x1B in column 5");
    expect_refusal("int-tree-map", "add 1 2 3 4 5", "a key, and optionally a value");
    expect_refusal("int-tree-map", "add 1 x", "\"x\" is not an integer");
}

Test(operations, what_could_be_misread_is_refused) {
    expect_refusal("int-tree-map", "add 1,000", "\"1,000\" is not an integer");
    expect_refusal("int-tree-map", "add;1,5", "\"1,5\" is not an integer");
    expect_refusal("int-tree-map", "add,\"1,000\"", "is not an integer");
    expect_refusal("int-tree-map", "add,1 000", "\"1 000\" is not an integer");
    expect_refusal("int-tree-map", "add,,5", "a cell is empty");
}

Test(operations, utf16_and_endless_lines_are_named) {
    tri_assert_status(read_bytes("bst", "\xFF\xFEp\0r\0i\0n\0t\0", 12), TRI_BAD_INPUT);
    cr_assert_not_null(strstr(tri_message(), "UTF-16"));

    char line[5000];
    memset(line, '1', sizeof line);
    tri_assert_status(read_bytes("bst", line, sizeof line), TRI_BAD_INPUT);
    cr_assert_not_null(strstr(tri_message(), "longer than 1000 bytes"));
    line[0] = '#';
    tri_assert_ok(read_bytes("bst", line, sizeof line));
}
