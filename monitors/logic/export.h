/* Writes automata for other tools. */
#ifndef MONITORS_LOGIC_EXPORT_H
#define MONITORS_LOGIC_EXPORT_H

#include "monitors/logic/translate.h"

#include <stdio.h>

/* A job that gives up does so before it has written anything. */
void export_hoa(const struct property *property, struct tgba tgba, FILE *file);
void export_dot(const struct property *property, const struct dfa *monitor, FILE *file);

/* Every name in the file starts with `prefix`, which is a C identifier. */
void export_c(const struct property *property, const struct dfa *monitor, const char *prefix,
              FILE *file);

bool is_c_identifier(const char *text);

#endif
