/* Preprocessor plumbing for the notation. Nothing here is for direct use. */
#ifndef TRITIUM_PREPROCESSOR_H
#define TRITIUM_PREPROCESSOR_H

#define TRI_CAT_(a, b) TRI_PASTE_(a, b)
#define TRI_PASTE_(a, b) a##b
#define TRI_SPREAD_(...) __VA_ARGS__
#define TRI_DISCARD_(...)
#define TRI_APPLY_(macro, ...) macro(__VA_ARGS__)
#define TRI_UNUSED_ __attribute__((unused))

#define TRI_SECOND_(...) TRI_SECOND_OF_(__VA_ARGS__)
#define TRI_SECOND_OF_(a, b, ...) b
#define TRI_THIRD_OF_(a, b, c, ...) c

/* TRI_IF_(1)(yes)(no) is `yes`, and TRI_IF_(0)(yes)(no) is `no`. */
#define TRI_IF_(condition) TRI_CAT_(TRI_IF_, condition)
#define TRI_IF_1(...) __VA_ARGS__ TRI_DISCARD_
#define TRI_IF_0(...) TRI_SPREAD_

/* Whether `words` starts with a word for which `table` followed by that word is defined as
 * `~, 1,`. */
#define TRI_STARTS_(table, words) TRI_SECOND_(TRI_CAT_(table, words), 0, ~)

/* A name that no enclosing or enclosed macro uses. */
#define TRI_UNIQUE_ TRI_CAT_(tri_v, __COUNTER__)

/* clang-format off */
#define TRI_COUNT_(...) TRI_COUNT_OF_(__VA_ARGS__, \
    32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 19, 18, 17, \
    16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define TRI_COUNT_OF_( \
    _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
    _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, n, ...) n

/* TRI_EACH_(m, c, a, b) is m(c, 2, a) m(c, 1, b). TRI_REST_ skips the first argument after c. */
#define TRI_EACH_(m, c, ...) TRI_CAT_(TRI_EACH_, TRI_COUNT_(__VA_ARGS__))(m, c, __VA_ARGS__)
#define TRI_REST_(m, c, ...) TRI_CAT_(TRI_REST_, TRI_IS_ALONE_(__VA_ARGS__))(m, c, __VA_ARGS__)
#define TRI_IS_ALONE_(...) TRI_STARTS_(TRI_ALONE_, TRI_COUNT_(__VA_ARGS__))
#define TRI_ALONE_1 ~, 1,
#define TRI_REST_1(...)
#define TRI_REST_0(m, c, first, ...) TRI_EACH_(m, c, __VA_ARGS__)
#define TRI_EACH_1(m, c, x) m(c, 1, x)
#define TRI_EACH_2(m, c, x, ...) m(c, 2, x) TRI_EACH_1(m, c, __VA_ARGS__)
#define TRI_EACH_3(m, c, x, ...) m(c, 3, x) TRI_EACH_2(m, c, __VA_ARGS__)
#define TRI_EACH_4(m, c, x, ...) m(c, 4, x) TRI_EACH_3(m, c, __VA_ARGS__)
#define TRI_EACH_5(m, c, x, ...) m(c, 5, x) TRI_EACH_4(m, c, __VA_ARGS__)
#define TRI_EACH_6(m, c, x, ...) m(c, 6, x) TRI_EACH_5(m, c, __VA_ARGS__)
#define TRI_EACH_7(m, c, x, ...) m(c, 7, x) TRI_EACH_6(m, c, __VA_ARGS__)
#define TRI_EACH_8(m, c, x, ...) m(c, 8, x) TRI_EACH_7(m, c, __VA_ARGS__)
#define TRI_EACH_9(m, c, x, ...) m(c, 9, x) TRI_EACH_8(m, c, __VA_ARGS__)
#define TRI_EACH_10(m, c, x, ...) m(c, 10, x) TRI_EACH_9(m, c, __VA_ARGS__)
#define TRI_EACH_11(m, c, x, ...) m(c, 11, x) TRI_EACH_10(m, c, __VA_ARGS__)
#define TRI_EACH_12(m, c, x, ...) m(c, 12, x) TRI_EACH_11(m, c, __VA_ARGS__)
#define TRI_EACH_13(m, c, x, ...) m(c, 13, x) TRI_EACH_12(m, c, __VA_ARGS__)
#define TRI_EACH_14(m, c, x, ...) m(c, 14, x) TRI_EACH_13(m, c, __VA_ARGS__)
#define TRI_EACH_15(m, c, x, ...) m(c, 15, x) TRI_EACH_14(m, c, __VA_ARGS__)
#define TRI_EACH_16(m, c, x, ...) m(c, 16, x) TRI_EACH_15(m, c, __VA_ARGS__)
#define TRI_EACH_17(m, c, x, ...) m(c, 17, x) TRI_EACH_16(m, c, __VA_ARGS__)
#define TRI_EACH_18(m, c, x, ...) m(c, 18, x) TRI_EACH_17(m, c, __VA_ARGS__)
#define TRI_EACH_19(m, c, x, ...) m(c, 19, x) TRI_EACH_18(m, c, __VA_ARGS__)
#define TRI_EACH_20(m, c, x, ...) m(c, 20, x) TRI_EACH_19(m, c, __VA_ARGS__)
#define TRI_EACH_21(m, c, x, ...) m(c, 21, x) TRI_EACH_20(m, c, __VA_ARGS__)
#define TRI_EACH_22(m, c, x, ...) m(c, 22, x) TRI_EACH_21(m, c, __VA_ARGS__)
#define TRI_EACH_23(m, c, x, ...) m(c, 23, x) TRI_EACH_22(m, c, __VA_ARGS__)
#define TRI_EACH_24(m, c, x, ...) m(c, 24, x) TRI_EACH_23(m, c, __VA_ARGS__)
#define TRI_EACH_25(m, c, x, ...) m(c, 25, x) TRI_EACH_24(m, c, __VA_ARGS__)
#define TRI_EACH_26(m, c, x, ...) m(c, 26, x) TRI_EACH_25(m, c, __VA_ARGS__)
#define TRI_EACH_27(m, c, x, ...) m(c, 27, x) TRI_EACH_26(m, c, __VA_ARGS__)
#define TRI_EACH_28(m, c, x, ...) m(c, 28, x) TRI_EACH_27(m, c, __VA_ARGS__)
#define TRI_EACH_29(m, c, x, ...) m(c, 29, x) TRI_EACH_28(m, c, __VA_ARGS__)
#define TRI_EACH_30(m, c, x, ...) m(c, 30, x) TRI_EACH_29(m, c, __VA_ARGS__)
#define TRI_EACH_31(m, c, x, ...) m(c, 31, x) TRI_EACH_30(m, c, __VA_ARGS__)
#define TRI_EACH_32(m, c, x, ...) m(c, 32, x) TRI_EACH_31(m, c, __VA_ARGS__)
/* clang-format on */

#endif
