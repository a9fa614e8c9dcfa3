/* `tritium enumerate`: builds every valid structure of a subject, and counts them. */
#include "cli/bounds.h"
#include "cli/commands.h"
#include "cli/shards.h"
#include "cli/solver_options.h"
#include "contracts/status.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <tritium/subject.h>

struct order {
    tri_subject subject;
    tri_enumeration enumeration;
    struct bound_list bounds;
    const char *solver;
    bool has_size, uses_predicate, uses_generator, wants_json;
};

enum {
    OPTION_SIZE = SOLVER_OPTIONS_END,
    OPTION_PREDICATE,
    OPTION_GENERATOR,
    OPTION_BOUND,
    OPTION_THREADS,
    OPTION_SHARD,
    OPTION_JSON,
};

static const struct option options[] = {
    {"size", required_argument, NULL, OPTION_SIZE},
    {"predicate", required_argument, NULL, OPTION_PREDICATE},
    {"solver", required_argument, NULL, OPTION_SOLVER},
    {"generator", no_argument, NULL, OPTION_GENERATOR},
    {"bound", required_argument, NULL, OPTION_BOUND},
    {"threads", required_argument, NULL, OPTION_THREADS},
    {"shard", required_argument, NULL, OPTION_SHARD},
    {"json", no_argument, NULL, OPTION_JSON},
    {0},
};

static tri_status parse_option(int option, struct order *order) {
    tri_enumeration *enumeration = &order->enumeration;
    tri_status status = TRI_OK;
    tri_options solving = {0};
    unsigned size = 0;
    switch (option) {
    case OPTION_SIZE:
        status = parse_whole_number("size", optarg, 0, TRI_LARGEST_SIZE, &size);
        enumeration->size = size;
        order->has_size = true;
        break;
    case OPTION_PREDICATE:
        order->uses_predicate = !strcmp(optarg, "c");
        if (order->uses_predicate || !strcmp(optarg, "contract")) break;
        return status_fail(TRI_BAD_INPUT, "--predicate takes contract or c, not \"%s\"", optarg);
    case OPTION_SOLVER:
        status = solver_option_parse(OPTION_SOLVER, optarg, &solving);
        enumeration->solver = solving.solver;
        order->solver = optarg;
        break;
    case OPTION_GENERATOR: order->uses_generator = true; break;
    case OPTION_BOUND: return bounds_parse(&order->bounds, optarg);
    case OPTION_THREADS:
        return parse_whole_number("threads", optarg, 1, TRI_MOST_THREADS, &enumeration->threads);
    case OPTION_SHARD: return shard_parse(optarg, &enumeration->shard, &enumeration->shards);
    case OPTION_JSON: order->wants_json = true; break;
    default: return command_usage("enumerate");
    }
    return status;
}

static tri_status choose_source(struct order *order) {
    const tri_subject *subject = &order->subject;
    if (order->uses_predicate && !subject->predicate)
        return status_fail(TRI_BAD_INPUT, "%s has no C predicate", subject->name);
    if (order->uses_generator && !subject->generator)
        return status_fail(TRI_BAD_INPUT, "%s has no generator to enumerate from", subject->name);
    if (order->uses_predicate) order->enumeration.predicate = subject->predicate;
    if (order->uses_generator) {
        order->enumeration.generator = subject->generator;
        order->enumeration.generated = subject->generated;
    }
    return TRI_OK;
}

static tri_status parse_arguments(int argc, char **argv, struct order *order) {
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        tri_status status = parse_option(option, order);
        if (status != TRI_OK) return status;
    }
    if (argc - optind != 1 || !order->has_size) return command_usage(argv[0]);
    tri_status status = tri_find_subject(argv[optind], &order->subject);
    return status == TRI_OK ? choose_source(order) : status;
}

/* The number of parts tells apart builds that cut the same job differently. */
static json_t *job_of(const struct order *order, tri_tally tally) {
    return json_pack("{ss ss si ss ss sb so sI}", "command", "enumerate", "subject",
                     order->subject.name, "size", (int)order->enumeration.size, "predicate",
                     order->uses_predicate ? "c" : "contract", "solver", order->solver, "generator",
                     order->uses_generator, "bounds", bounds_json(&order->bounds), "parts",
                     (json_int_t)tally.parts);
}

static tri_status print_result(const struct order *order, tri_tally tally) {
    const tri_enumeration *enumeration = &order->enumeration;
    if (order->wants_json)
        return shard_print(job_of(order, tally), enumeration->shard, enumeration->shards,
                           json_pack("{sI sI}", "valid", (json_int_t)tally.valid, "explored",
                                     (json_int_t)tally.explored));
    printf("%s, size %zu", order->subject.name, enumeration->size);
    if (enumeration->shards) printf(", shard %u of %u", enumeration->shard, enumeration->shards);
    printf(": %" PRIu64 " valid, %" PRIu64 " explored\n", tally.valid, tally.explored);
    return TRI_OK;
}

/* Without a visitor, an enumerator would be free to count structures that it has not built. */
static bool go_on(const void *structure, void *context) {
    (void)structure, (void)context;
    return true;
}

static tri_status enumerate(const struct order *order) {
    tri_tally tally;
    tri_status status =
        tri_enumerate_subject(&order->subject, &order->enumeration, go_on, NULL, &tally);
    if (status != TRI_OK && status != TRI_UNSATISFIABLE) return status;
    tri_status printed = print_result(order, tally);
    return printed == TRI_OK ? status : printed;
}

tri_status command_enumerate(int argc, char **argv) {
    struct order order = {.enumeration = {.bounds = order.bounds.at, .visits_in_parallel = true},
                          .solver = "auto"};
    tri_status status = parse_arguments(argc, argv, &order);
    if (status == TRI_OK) status = enumerate(&order);
    bounds_free(&order.bounds);
    return status;
}
