/* Chooses a value for each cell as it is read, and backtracks on the last one.
 *
 * Old values come first, which keeps cells that nothing constrains as they are. Where that
 * misleads, runs that prefer low and high values take turns with it, each for twice as long as the
 * last. */
#include "solvers/search/reads.h"

enum preference { PREFER_OLD, PREFER_LOW, PREFER_HIGH, PREFERENCES };
enum { SHORT_RANGE = 8, FIRST_RUN = 200000 };

struct decision {
    struct bounds ranges[3]; /* to try in turn */
    uint32_t gate, tried, trail, used;
    struct reader_mark reader;
};

struct search {
    struct propagator *propagator;
    const struct search_setting *setting;
    struct reader reader;
    VECTOR(struct decision) decisions;
    enum preference preference;
    id_vector used; /* objects that choices have told apart from their like; 0 stands for all */
};

static number first_value(const struct search *search, const struct gate *gate) {
    const struct variable *variable = gate->kind == GATE_VARIABLE ? gate->variable : NULL;
    if (!variable || variable->choice) return variable ? gate->high : gate->low;
    if (search->preference != PREFER_OLD)
        return search->preference == PREFER_LOW ? gate->low : gate->high;
    number value = number_clamp(variable->preferred, gate->low, gate->high);
    uint32_t at = variable->domain ? table_position(variable->domain, value) : 0;
    return variable->domain && at < variable->domain->count
               ? number_min(variable->domain->keys[at], gate->high)
               : value;
}

/* One value, then the rest in two parts, so that a wide range is halved rather than counted
 * through. */
static void decide(struct search *search, uint32_t id) {
    const struct circuit *circuit = search->propagator->circuit;
    const struct gate *gate = &circuit->gates.at[id];
    /* Among a link's options, the first that is left goes first: the old target, then in order. */
    if (gate->kind == GATE_VARIABLE && gate->variable->choice) {
        const wire *option = gate_inputs(circuit, &circuit->gates.at[gate->variable->choice]);
        while (wire_is_fixed(circuit, *option)) option++;
        id = wire_gate(*option), gate = gate_at(circuit, *option);
    }
    number value = first_value(search, gate), half = gate->high - gate->low > SHORT_RANGE
                                                         ? (gate->high - gate->low) / 2
                                                         : gate->high - gate->low;
    struct decision decision = {{{value, value}, {value + 1, gate->high}, {gate->low, value - 1}},
                                id,
                                0,
                                search->propagator->trail.count,
                                search->used.count,
                                reader_mark(&search->reader)};
    if (value == gate->low) {
        decision.ranges[1].high = value + half;
        decision.ranges[2] = (struct bounds){value + half + 1, gate->high};
    } else if (value == gate->high) {
        decision.ranges[1] = (struct bounds){value - half, value - 1};
        decision.ranges[2].high = value - half - 1;
    }
    PUSH(circuit->arena, &search->decisions, decision);
}

static bool is_unused_fresh(const struct search *search, uint32_t object) {
    FOR_EACH(used, &search->used)
        if (*used == object || *used == 0) return false;
    return search->setting->classes[object];
}

/* Fresh objects that no choice has touched are renamings of each other, so a link that cannot point
 * to one cannot point to any. */
static void skip_renamings(struct search *search, const struct gate *gate, bool is_chosen) {
    const struct circuit *circuit = search->propagator->circuit;
    const struct variable *variable = gate->kind == GATE_VARIABLE ? gate->variable : NULL;
    uint32_t owner = variable ? variable->owner : 0;
    /* A part of a fresh object is not in a class, but a choice for it tells its owner apart. */
    if (!owner || search->setting->classes[owner] == PART_OF_FRESH)
        PUSH(circuit->arena, &search->used, 0);
    if (is_unused_fresh(search, owner)) PUSH(circuit->arena, &search->used, owner);
    if (!variable || !variable->choice || !is_unused_fresh(search, variable->target)) return;
    uint32_t class = search->setting->classes[variable->target];
    if (is_chosen || class == PART_OF_FRESH) {
        PUSH(circuit->arena, &search->used, class == PART_OF_FRESH ? 0 : variable->target);
        return;
    }
    const struct gate *choice = &circuit->gates.at[variable->choice];
    for (uint32_t i = 0; i < choice->count; i++) {
        wire option = gate_inputs(circuit, choice)[i];
        uint32_t target = gate_at(circuit, option)->variable->target;
        if (search->setting->classes[target] == class && is_unused_fresh(search, target))
            propagator_narrow(search->propagator, option, 0, 0);
    }
}

/* Moves the last decision on to its next range, dropping those that have none left. */
static bool try_next_range(struct search *search) {
    for (; search->decisions.count; search->decisions.count--) {
        struct decision *last = &search->decisions.at[search->decisions.count - 1];
        while (last->tried < 3) {
            struct bounds range = last->ranges[last->tried++];
            if (range.low > range.high) continue;
            propagator_undo(search->propagator, last->trail);
            reader_undo(&search->reader, last->reader);
            search->used.count = last->used;
            propagator_narrow(search->propagator, wire_of_gate(last->gate), range.low, range.high);
            if (search->setting->classes)
                skip_renamings(search, &search->propagator->circuit->gates.at[last->gate],
                               range.low == 1);
            ++*search->setting->decisions;
            work_spend(search->propagator->circuit->work, 8);
            return true;
        }
    }
    return false;
}

static enum verdict run(struct search *search) {
    for (;;) {
        uint32_t gate;
        enum reading reading = reader_next(&search->reader, &gate);
        if (reading == READ_EVERYTHING) return SATISFIED;
        if (reading == READ_OPEN_GATE) decide(search, gate);
        enum verdict verdict =
            reading == READ_NARROWED ? propagator_run(search->propagator) : REFUTED;
        while (verdict == REFUTED) {
            if (!try_next_range(search)) return REFUTED;
            verdict = propagator_is_spent(search->propagator) ? UNDECIDED
                                                              : propagator_run(search->propagator);
        }
        if (verdict == UNDECIDED) return UNDECIDED;
    }
}

static bool has_free_integers(const struct propagator *propagator) {
    FOR_EACH(id, &propagator->live) {
        const struct gate *gate = &propagator->circuit->gates.at[*id];
        if (gate->kind == GATE_VARIABLE && !gate->variable->choice && gate->low < gate->high)
            return true;
    }
    return false;
}

enum verdict search_solve(struct propagator *propagator, const struct search_setting *setting) {
    struct search search = {.propagator = propagator, .setting = setting};
    reader_start(&search.reader, propagator, setting->oracle);
    uint64_t last_step = propagator->last_step,
             length = FIRST_RUN + (uint64_t)200 * propagator->live.count;
    uint32_t trail = propagator->trail.count;
    bool takes_turns = has_free_integers(propagator);
    for (;; search.preference = (search.preference + 1) % PREFERENCES) {
        uint64_t end = propagator->circuit->work->steps +
                       (search.preference == PREFER_OLD ? length *= 2 : length / 4);
        propagator->last_step = takes_turns && end < last_step ? end : last_step;
        enum verdict verdict = run(&search);
        propagator->last_step = last_step;
        if (verdict == SATISFIED) return verdict;
        propagator_undo(propagator, trail);
        if (verdict == REFUTED || propagator_is_spent(propagator)) return verdict;
        reader_undo(&search.reader, (struct reader_mark){0, 0});
        search.decisions.count = search.used.count = 0;
    }
}
