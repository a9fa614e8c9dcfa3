#include "solvers/sat/minisat.h"

#include <cstdlib>
#include <minisat/core/Solver.h>

using namespace Minisat;

struct minisat : Solver {
    vec<Lit> literals;
    vec<lbool> kept_model; /* a solve clears `model`, also when it finds none */
    bool is_out_of_memory = false;

    Lit convert(literal which) {
        while (nVars() < std::abs(which)) newVar();
        return mkLit(std::abs(which) - 1, which < 0);
    }

    vec<Lit> &convert(const literal *from, size_t count) {
        literals.clear();
        for (size_t i = 0; i < count; i++) literals.push(convert(from[i]));
        return literals;
    }

    void prefer(Lit preferred) {
        setPolarity(var(preferred), lbool(sign(preferred))); /* l_True makes a variable false */
        varBumpActivity(var(preferred));
    }

    /* MiniSat's OutOfMemoryException is no std::exception. */
    template <typename Action> void attempt(Action action) {
        try {
            if (!is_out_of_memory) action();
        } catch (...) {
            is_out_of_memory = true;
        }
    }
};

struct minisat *minisat_new(void) {
    try {
        return new minisat();
    } catch (...) {
        return nullptr;
    }
}

void minisat_free(struct minisat *solver) { delete solver; }

void minisat_add_clause(struct minisat *solver, const literal *literals, size_t count) {
    solver->attempt([=] { solver->addClause_(solver->convert(literals, count)); });
}

void minisat_prefer(struct minisat *solver, literal preferred) {
    solver->attempt([=] { solver->prefer(solver->convert(preferred)); });
}

enum minisat_answer minisat_solve(struct minisat *solver, const literal *assumptions, size_t count,
                                  uint64_t propagations) {
    minisat_answer answer = MINISAT_NO_MEMORY;
    solver->attempt([&] {
        solver->setPropBudget(static_cast<int64_t>(propagations));
        /* solve() would drop the budget, and report a spent one as unsatisfiable. */
        lbool result = solver->solveLimited(solver->convert(assumptions, count));
        if (result == l_True) solver->model.copyTo(solver->kept_model);
        answer = result == l_True    ? MINISAT_SATISFIABLE
                 : result == l_False ? MINISAT_UNSATISFIABLE
                                     : MINISAT_UNKNOWN;
    });
    return answer;
}

bool minisat_is_true(const struct minisat *solver, literal which) {
    int variable = std::abs(which) - 1;
    return (variable < solver->kept_model.size() && solver->kept_model[variable] == l_True) ==
           (which > 0);
}

struct minisat_effort minisat_effort_so_far(const struct minisat *solver) {
    return {solver->conflicts, solver->propagations,
            static_cast<size_t>(solver->learnts_literals) * sizeof(Lit) +
                static_cast<size_t>(solver->nLearnts()) * 48};
}
