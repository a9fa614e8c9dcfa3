/* `tritium monitor`: checks a CSV trace against a formula, a row at a time. */
#include "monitors/monitor.h"
#include "cli/commands.h"
#include "contracts/status.h"
#include "monitors/rows.h"

#include <getopt.h>
#include <stdlib.h>
#include <strings.h>

struct check {
    struct row_reader reader;
    const char *formula;
    tri_traces traces;
    bool every_verdict, json;

    tri_monitor *monitor; /* NULL until the header is read */
    size_t columns[MAX_ATOMS], atom_count, width, rightmost_atom;
    unsigned long long steps, deciding_step, deciding_line;
};

static tri_status take_header(struct check *check, const struct row *header) {
    const char **names = malloc(header->count * sizeof *names);
    if (!names) return status_fail(TRI_NO_MEMORY, "no memory for the header");
    for (size_t i = 0; i < header->count; i++) names[i] = header->cells[i].text;
    tri_status status = monitor_create(check->formula, check->traces,
                                       (struct names){names, header->count}, &check->monitor);
    free(names);
    if (status == TRI_OK && !check->every_verdict && !check->json)
        monitor_note_if_constant(check->monitor);
    check->width = header->count;
    for (size_t atom = 0; status == TRI_OK && tri_monitor_atom(check->monitor, atom); atom++) {
        status =
            row_find_column(header, tri_monitor_atom(check->monitor, atom), &check->columns[atom]);
        if (check->columns[atom] > check->columns[check->rightmost_atom])
            check->rightmost_atom = atom;
        check->atom_count++;
    }
    return status;
}

/* 0 or 1 for a truth value, and otherwise more. */
static unsigned truth_of(struct cell cell) {
    if (cell.length == 1) return (unsigned)(*cell.text - '0');
    if (cell.length == 4 && !strcasecmp(cell.text, "true")) return 1;
    return cell.length == 5 && !strcasecmp(cell.text, "false") ? 0 : 2;
}

static tri_status read_letter(const struct check *check, const struct row *row, uint64_t *letter) {
    if (row->count != check->width) {
        tri_status status =
            row_check_width(row, check->width, check->columns[check->rightmost_atom],
                            tri_monitor_atom(check->monitor, check->rightmost_atom));
        if (status != TRI_OK) return status;
    }
    for (size_t atom = 0; atom < check->atom_count; atom++) {
        struct cell cell = row->cells[check->columns[atom]];
        uint64_t truth = truth_of(cell);
        if (truth > 1)
            return status_fail(TRI_BAD_INPUT,
                               "line %llu: column \"%s\" has \"%.60s\", not 0, 1, true or false",
                               row->line, tri_monitor_atom(check->monitor, atom), cell.text);
        *letter |= truth << atom;
    }
    return TRI_OK;
}

static tri_status take_row(struct row_reader *reader, const struct row *row) {
    struct check *check = (struct check *)reader;
    if (!check->monitor) return take_header(check, row);
    uint64_t letter = 0;
    tri_status status = read_letter(check, row, &letter);
    if (status != TRI_OK) return status;
    tri_verdict verdict = tri_monitor_step(check->monitor, letter);
    check->steps++;
    if (check->every_verdict) putchar_unlocked((int)verdict);
    if (verdict != TRI_UNDECIDED && !check->deciding_step) {
        check->deciding_step = check->steps;
        check->deciding_line = row->line;
        /* A violation is told at once, even if the trace is a pipe that never closes. */
        reader->done = verdict == TRI_FALSE && !check->every_verdict;
    }
    return TRI_OK;
}

static tri_status print_verdict(const struct check *check, tri_verdict verdict) {
    if (check->json) {
        json_t *object = json_pack("{s:s#, s:I}", "verdict", &(char){(char)verdict}, 1, "steps",
                                   (json_int_t)check->steps);
        if (object && check->deciding_step &&
            json_object_update_new(object,
                                   json_pack("{s:I, s:I}", "step", (json_int_t)check->deciding_step,
                                             "line", (json_int_t)check->deciding_line))) {
            json_decref(object);
            object = NULL;
        }
        return command_print_json(object);
    }
    if (verdict == TRI_UNDECIDED)
        printf("undecided after %llu steps: no violation so far\n", check->steps);
    else if (check->deciding_step)
        printf("%s at step %llu (line %llu)\n", verdict == TRI_TRUE ? "satisfied" : "violated",
               check->deciding_step, check->deciding_line);
    else
        printf("%s at the end, after %llu steps\n", verdict == TRI_TRUE ? "satisfied" : "violated",
               check->steps);
    return TRI_OK;
}

static tri_status conclude(const struct check *check) {
    if (!check->monitor)
        return status_fail(TRI_BAD_INPUT,
                           "the trace is empty; it needs a header that names the atoms");
    tri_verdict verdict = tri_monitor_verdict(check->monitor);
    if (check->traces == TRI_MAY_END)
        verdict = tri_monitor_may_end(check->monitor) == TRI_OK ? TRI_TRUE : TRI_FALSE;
    tri_status status = check->every_verdict ? TRI_OK : print_verdict(check, verdict);
    if (status != TRI_OK || verdict != TRI_FALSE) return status;
    if (check->deciding_step)
        return status_fail(TRI_VIOLATED, "line %llu violates %s", check->deciding_line,
                           check->formula);
    return status_fail(TRI_VIOLATED, "the trace ends without satisfying %s", check->formula);
}

tri_status command_monitor(int argc, char **argv) {
    static const struct option options[] = {{"verdicts", no_argument, NULL, 'v'},
                                            {"finite", no_argument, NULL, 'f'},
                                            {"json", no_argument, NULL, 'j'},
                                            {0}};
    struct check check = {.reader = {.take = take_row}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        switch (option) {
        case 'v': check.every_verdict = true; break;
        case 'f': check.traces = TRI_MAY_END; break;
        case 'j': check.json = true; break;
        default: return command_usage(argv[0]);
        }
    }
    if (argc - optind != 2 || (check.json && check.every_verdict)) return command_usage(argv[0]);
    check.formula = argv[optind];

    FILE *file;
    tri_status status = command_open(argv[optind + 1], &file);
    if (status != TRI_OK) return status;
    status = rows_read(file, &check.reader);
    command_close(file);
    if (check.every_verdict && (status == TRI_OK || check.steps)) putchar('\n');
    if (status == TRI_OK) status = conclude(&check);
    tri_monitor_destroy(check.monitor);
    return status;
}
