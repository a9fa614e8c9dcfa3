/* Everything that one contract, or one type's invariants, says: types, terms and statements.
 *
 * A model is built on first use and is immutable afterwards, so threads share it. The arguments of
 * a call, its result and the globals it names are the fields of one more type, the `call`. */
#ifndef CONTRACTS_MODEL_H
#define CONTRACTS_MODEL_H

#include "contracts/term.h"
#include "contracts/work.h"

#include <tritium/generators.h>

struct field {
    const char *name;
    tri_field_kind kind;
    const struct type *owner;
    const struct type *target; /* of a link or an embedded struct; an array's slots */
    const tri_field_description *description;
    uint32_t id;   /* within the model */
    uint32_t cell; /* within its owner's row, if it is stored */

    size_t offset, size;
    const volatile void *global; /* where it is, if not in its owner */
    unsigned passing;
    bool is_signed, is_bool, is_wide_unsigned;
    number least, most; /* the valid values */

    const struct field *length, *capacity; /* of an array; either may be NULL if it is fixed */
    size_t fixed_extent;

    /* A derived field. */
    enum { UNDEFINED_YET, BEING_DEFINED, DEFINED } progress;
    bool is_recursive;
    bool is_reentrant; /* its body keeps no collection while it recurses */
    const struct term *self, *body;
    const struct term *of_self; /* self.field, which is how the evaluator must be asked */
    number at_null;

    bool is_key; /* some postcondition speaks of its old values */
};

struct type {
    const char *name;
    const tri_description *description; /* NULL for the slot of an array of scalars */
    uint32_t id;
    size_t size, alignment;
    VECTOR(struct field *) fields;       /* as described */
    VECTOR(const struct field *) stored; /* by cell */
    bool has_undescribed_bytes;
};

/* A plain C function. Its parameters are the fields of `call`, and the last is its result. */
struct function {
    const tri_routine *routine;
    const struct type *call;
    bool takes_objects;
};

struct contract_case {
    const char *name;
    tri_site site;
    uint32_t parent;          /* case 0 is the whole contract */
    const struct term *guard; /* NULL for TRI_OTHERWISE */
    bool has_cases;
};

enum statement_kind {
    STATEMENT_INVARIANT,
    STATEMENT_REQUIRES,
    STATEMENT_ENSURES,
    STATEMENT_MODIFIES, /* `field` of the objects `term` */
    STATEMENT_RESIZES,  /* the array `field` of the objects `term` */
    STATEMENT_RELEASES,
    STATEMENT_FRESH,    /* from `term` to `most` objects of `type` */
    STATEMENT_GENERATE, /* `field` of the object `term` is the root, if there is a `field` */
};

struct statement {
    enum statement_kind kind;
    uint32_t in_case;
    const char *name;
    tri_site site;
    const struct term *term, *most;
    const struct field *field;
    const struct type *type;
    bool may_move;

    const tri_generator *generator;
    bool deals_objects, is_told_objects;
    const struct term *objects;        /* the old objects that it is handed */
    const struct field *const *writes; /* ends with NULL */
};

struct tri_model {
    struct arena arena;
    const char *name;
    VECTOR(struct type *) types;
    struct type *call;
    VECTOR(struct contract_case) cases;
    VECTOR(struct statement) statements;
    struct term *terms; /* a uthash table */
    uint32_t field_count, variable_count, slot_count;
    uint32_t widest_row;
    bool has_calls;
};

enum { CALL_OBJECT = 1 };

static inline uint64_t field_bit(const struct field *field) {
    return (uint64_t)1 << field->id % 64;
}
static inline bool field_is_output(const struct field *field) {
    return field->passing & (TRI_PASS_OUT | TRI_PASS_INOUT | TRI_PASS_RESULT);
}
static inline bool statement_is_clause(const struct statement *statement) {
    return statement->kind == STATEMENT_INVARIANT || statement->kind == STATEMENT_ENSURES;
}

/* The models of a contract, and of a type's invariants, whose call has the one argument. */
const struct tri_model *model_of_contract(struct work *work, tri_routine *contract);
const struct tri_model *model_of_type(struct work *work, tri_description *type);

/* Builds a contract's model anew, bypassing the cache. The caller frees it. */
struct tri_model *model_build_contract(struct work *work, const tri_routine *contract);
void model_free(struct tri_model *model);

/* Whether `term`, or a derived field in it, reads `field`. */
bool term_mentions(const struct term *term, const struct field *field);

#endif
