/* Minato and Morreale's irredundant sum of products. */
#include "monitors/logic/cover.h"

/* Adds products, each under `path`, that cover at least `lower` and at most `upper`. Returns what
 * they cover. */
static diagram add_products(struct diagrams *diagrams, cover *products, struct product path,
                            diagram lower, diagram upper) {
    if (lower == DIAGRAM_FALSE) return DIAGRAM_FALSE;
    if (upper == DIAGRAM_TRUE) {
        APPEND(diagrams->work, *products, path);
        return DIAGRAM_TRUE;
    }
    work_spend(diagrams->work, 16);
    uint32_t bit = diagram_top_bit(diagrams, lower, upper);
    struct diagram_node l = diagram_split(diagrams, lower, bit),
                        u = diagram_split(diagrams, upper, bit);
    uint64_t mask = UINT64_C(1) << (bit % LEAF);
    diagram low = add_products(diagrams, products, (struct product){path.bits | mask, path.values},
                               diagram_minus(diagrams, l.low, u.high), u.low);
    diagram high =
        add_products(diagrams, products, (struct product){path.bits | mask, path.values | mask},
                     diagram_minus(diagrams, l.high, u.low), u.high);
    diagram rest = diagram_or(diagrams, diagram_minus(diagrams, l.low, low),
                              diagram_minus(diagrams, l.high, high));
    diagram both =
        add_products(diagrams, products, path, rest, diagram_and(diagrams, u.low, u.high));
    return diagram_or(diagrams, diagram_branch(diagrams, bit, low, high), both);
}

cover cover_of(struct diagrams *diagrams, diagram label) {
    cover products = {0};
    add_products(diagrams, &products, (struct product){0}, label, label);
    return products;
}
