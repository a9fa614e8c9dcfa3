/* A graph over the objects in which a few edges depend on open cells, and reachability in it.
 *
 * The fixed edges collapse into regions. An object with an open edge is a *portal*, and only
 * portals get gates, so the circuit grows with the window and not with the heap. */
#ifndef SOLVERS_GROUND_NET_H
#define SOLVERS_GROUND_NET_H

#include "solvers/ground/symbols.h"

struct open_edge {
    uint32_t target;
    wire guard;
};

struct portal {
    uint32_t object, first_edge, edge_end;
};

struct net {
    struct graph fixed;
    VECTOR(struct open_edge) edges;
    VECTOR(struct portal) portals;
    wire *defined; /* by object, for a step that may be undefined */

    /* by object: the set of portals that fixed edges lead to, or NULL */
    const uint64_t **portals_below;
    VECTOR(struct departure) departures;
    wire *last_guard; /* by object: scratch for net_closure */
    bool **regions;   /* by object, as needed: what fixed edges lead to from it */

    wire stop; /* of a chain; edges into it are cut */
    uint64_t time;
    struct net *next;
};

/* Build a net by adding the edges of each object in turn, from 0, and ending each. */
struct net *net_new(struct grounder *grounder);
void net_add_edge(struct grounder *grounder, struct net *net, uint32_t target, wire guard);
void net_end_object(struct grounder *grounder, struct net *net);
void net_finish(struct grounder *grounder, struct net *net);

/* The targets of open edges that `seeds` lead to. With the seeds, these are where every reached
 * region is entered. */
const struct items *net_entries(struct grounder *grounder, struct net *net,
                                const struct item *seeds, uint32_t count);

/* Everything that `seeds` lead to, themselves included. */
const struct items *net_closure(struct grounder *grounder, struct net *net,
                                const struct items *seeds);

/* Whether fixed edges lead from one object to another, or they are the same. */
bool net_region_has(struct grounder *grounder, struct net *net, uint32_t from, uint32_t to);

#endif
