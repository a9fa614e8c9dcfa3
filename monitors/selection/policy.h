/* Policies and their settings, as text and as tuning files. */
#ifndef MONITORS_SELECTION_POLICY_H
#define MONITORS_SELECTION_POLICY_H

#include <jansson.h>
#include <stdbool.h>
#include <tritium/status.h>

/* Kinds are bits, so that a setting can belong to several. */
enum policy_kind { POLICY_ALL = 1, POLICY_VALG = 2, POLICY_ADAPTIVE = 4, POLICY_RANDOM = 8 };

/* What tells the calls at one site of a heap check apart. Each level adds to those before it. */
enum signature_level { BY_SITE, BY_SIZES, BY_ARGUMENTS, BY_MAGNITUDES };

/* X(name, kinds, default, least, most, the values that tuning tries...) */
#define SETTINGS(X)                                                                        \
    X(alpha, POLICY_VALG, 0.9, 0, 1, 0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1)                     \
    X(epsilon, POLICY_VALG, 0.1, 0, 1, 0.002, 0.01, 0.03, 0.1, 0.3, 0.6, 1)                \
    X(delta, POLICY_VALG, 0.0001, 0, 1, 0, 0.00001, 0.0001, 0.001, 0.01)                   \
    X(create_value, POLICY_VALG, 5, -1e6, 1e6, 1, 5, 25)                                   \
    X(skip_value, POLICY_VALG, 0, -1e6, 1e6, 0, 0.5)                                       \
    X(warmup, POLICY_ADAPTIVE, 16, 0, 1e9, 4, 16, 64, 256, 1024, 4096)                     \
    X(patience, POLICY_ADAPTIVE, 400, 0, 1e9, 10, 40, 400, 2000, 10000)                    \
    X(growth, POLICY_ADAPTIVE, 0.5, 0, 100, 0.02, 0.1, 0.5, 1)                             \
    X(max_gap, POLICY_ADAPTIVE, 600, 0, 1e9, 10, 30, 100, 300, 600, 2000)                  \
    X(rate, POLICY_RANDOM, 0.01, 0, 1, 0.001, 0.01, 0.1, 0.3, 1)                           \
    X(signature, POLICY_VALG | POLICY_ADAPTIVE, BY_ARGUMENTS, BY_SITE, BY_MAGNITUDES, NAN) \
    X(seed, ~0U, 1, 0, 1e15, NAN)

struct policy {
    enum policy_kind kind;
#define DECLARE_SETTING(name, ...) double name;
    SETTINGS(DECLARE_SETTING)
#undef DECLARE_SETTING
};

struct setting {
    const char *name;
    size_t offset;
    unsigned kinds;
    double standard, least, most;
    const double *trials; /* ends with NAN */
};

/* Ends with one whose name is NULL. */
extern const struct setting settings[];

static inline double *setting_in(struct policy *policy, const struct setting *setting) {
    return (double *)((char *)policy + setting->offset);
}

const char *policy_name(enum policy_kind kind);
tri_status policy_parse(const char *text, struct policy *policy);

tri_status policy_set(struct policy *policy, const char *name, const char *text);

/* Text that policy_parse reads back, without the settings that are at their defaults. */
struct policy_text {
    char text[512];
};
struct policy_text policy_format(struct policy policy);

/* A tuning file. Readers ignore other members, so a caller may add some. NULL without memory. */
json_t *policy_to_json(struct policy policy);

#endif
