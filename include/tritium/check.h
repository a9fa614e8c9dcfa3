/* Checks invariants, and contracts around calls of real functions. */
#ifndef TRITIUM_CHECK_H
#define TRITIUM_CHECK_H

#include <tritium/contract.h>

/* Checks the invariants of every object that `pointer` leads to. Gives a status. */
#define TRI_CHECK(type, pointer) \
    tri_check_(&tri_description_##type, TRI_EXACTLY_(type, pointer), #pointer, TRI_HERE_)

/* TRI_CHECK_CALL(contract, function, &result or NULL, arguments...) calls the function and checks
 * the contract around it. Gives a status, and stores the result if that is TRI_OK. If the
 * precondition is broken, the function is not called. */
#define TRI_CHECK_CALL(contract, function, ...) \
    tri_try_##contract(tri_check_call_, TRI_MATCHING_(contract, function), __VA_ARGS__, TRI_HERE_)

/* TRI_CHECKED(contract, function, arguments...) does the same, but gives the function's result, and
 * calls the handler on any status other than TRI_OK. */
#define TRI_CHECKED(contract, ...) TRI_CHECKED_(contract, __VA_ARGS__, TRI_HERE_)

/* The heap of this thread's latest violation or broken precondition as Graphviz, with the witnesses
 * marked. On a large heap it shows their neighbourhood. The text lives until the next one. */
TRI_API const char *tri_graphviz(void);

/* Sets what happens when a macro that cannot give a status fails, for all threads, and returns the
 * previous handler. The handler may exit or longjmp; if it returns, the program aborts. NULL stands
 * for the default, which prints the message on standard error. */
typedef void tri_handler(tri_status status, const char *message);
TRI_API tri_handler *tri_set_handler(tri_handler *handler);

/* The rest of this file serves the macros. */

TRI_API tri_status tri_check_(tri_description *type, const void *object, const char *name,
                              tri_site site);
TRI_API tri_runner tri_check_call_;

#define TRI_ASSERTING_(condition, message, value) \
    ((void)sizeof(struct {                        \
         _Static_assert(condition, message);      \
         char tri_unused;                         \
     }),                                          \
     (value))
#define TRI_EXACTLY_(type, pointer)                                                            \
    TRI_ASSERTING_(TRI_IS_(*(pointer), tri_c_##type), "TRI_CHECK needs a pointer to a " #type, \
                   pointer)
#define TRI_MATCHING_(contract, function)                          \
    TRI_ASSERTING_(TRI_IS_(*(function), tri_signature_##contract), \
                   "the type of " #function " does not match the contract " #contract, function)
#define TRI_CHECKED_(contract, function, ...) \
    tri_do_##contract(tri_check_call_, TRI_MATCHING_(contract, function), __VA_ARGS__)

#endif
