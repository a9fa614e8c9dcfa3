/* What the strongly connected components of an automaton say about the runs that it accepts. */
#ifndef MONITORS_LOGIC_COMPONENTS_H
#define MONITORS_LOGIC_COMPONENTS_H

#include "monitors/logic/automaton.h"

/* Drops the states from which no run is accepted. The initial state stays, at worst with no edges.
 */
void automaton_drop_hopeless(struct automaton *automaton);

/* Gives `promises` to each edge that no run takes twice, and every promise to the edges of
 * components that accept nothing. The same runs are accepted, but more states look alike. */
void automaton_level_promises(struct automaton *automaton, uint64_t promises);

/* Renumbers each component's promises from 0, and returns how many numbers are in use. Bits from
 * there up mean nothing. */
int automaton_pack_promises(struct automaton *automaton);

#endif
