#include "tests/monitors/reference.h"

#include "monitors/random.h"

#include <stdio.h>
#include <string.h>

static int grow(struct tree *tree, uint64_t *seed, int size, char **text) {
    const char *choices = size == 1 ? "aaabbb10" : size == 2 ? "!XFGYOH" : "!XFGYOH&|&|^UWRMSS";
    char symbol = choices[random_below(seed, (uint32_t)strlen(choices))];
    int left = 0, right = 0;
    if (size == 1) {
        *text += sprintf(*text, "%c", symbol);
    } else {
        int left_size = strchr("!XFGYOH", symbol) ? 0 : 1 + (int)random_below(seed, size - 2);
        *text += sprintf(*text, "(");
        if (left_size) left = grow(tree, seed, left_size, text);
        *text += sprintf(*text, " %c ", symbol);
        right = grow(tree, seed, size - 1 - left_size, text);
        *text += sprintf(*text, ")");
    }
    tree->nodes[tree->count].symbol = symbol;
    tree->nodes[tree->count].left = left;
    tree->nodes[tree->count].right = right;
    return tree->count++;
}

struct tree random_tree(uint64_t *seed, int size) {
    struct tree tree = {.count = 0};
    grow(&tree, seed, size, &(char *){tree.text});
    return tree;
}

/* The loop is written out once more for each past-time operator. After that, every subformula
 * repeats with the loop. */
struct positions {
    int count, loop;
};

static int after(struct positions positions, int i) {
    return i + 1 < positions.count ? i + 1 : positions.loop ? positions.count - positions.loop : -1;
}

static bool holds_at(char symbol, const bool *left, const bool *right, struct positions positions,
                     int i) {
    switch (symbol) {
    case '!': return !right[i];
    case '&': return left[i] && right[i];
    case '|': return left[i] || right[i];
    case '^': return left[i] != right[i];
    case 'X': return after(positions, i) >= 0 && right[after(positions, i)];
    case 'Y': return i > 0 && right[i - 1];
    default: break;
    }
    bool backward = strchr("OHS", symbol);
    for (int n = 0; i >= 0 && n < positions.count;
         n++, i = backward ? i - 1 : after(positions, i)) {
        if (strchr("FOUWS", symbol) && right[i]) return true;
        if (strchr("GHRM", symbol) && !right[i]) return false;
        if (strchr("UWS", symbol) && !left[i]) return false;
        if (strchr("RM", symbol) && left[i]) return true;
    }
    return strchr("GHWR", symbol);
}

bool tree_holds(const struct tree *tree, const struct word *word) {
    struct positions positions = {word->length, word->loop};
    for (int n = 0; n < tree->count; n++)
        if (strchr("YOHS", tree->nodes[n].symbol)) positions.count += word->loop;
    static bool values[MAX_TREE_NODES][MAX_WORD_LENGTH * (MAX_TREE_NODES + 1)];
    for (int n = 0; n < tree->count; n++) {
        char symbol = tree->nodes[n].symbol;
        for (int i = 0, at = 0; i < positions.count; i++) {
            if (symbol == 'a' || symbol == 'b')
                values[n][i] = word->letters[at] >> (symbol - 'a') & 1;
            else if (symbol == '0' || symbol == '1')
                values[n][i] = symbol == '1';
            else
                values[n][i] = holds_at(symbol, values[tree->nodes[n].left],
                                        values[tree->nodes[n].right], positions, i);
            if (++at == word->length) at -= word->loop;
        }
    }
    return values[tree->count - 1][0];
}
