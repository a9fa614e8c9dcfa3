/* What every benchmark shares: a clock, the machine's scale, and rows judged against targets. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

/* CPU time of this process, in seconds. */
double bench_seconds(void);

/* The yardstick's time in this run over its time on the machine where the targets were set. */
double bench_scale(void);

/* Prints a heading for the rows that follow. */
void bench_section(const char *title);

/* Prints one figure beside its limit. `remark` may be NULL. */
void bench_at_most(const char *name, double measured, double limit, const char *unit,
                   const char *remark);
void bench_at_least(const char *name, double measured, double limit, const char *unit,
                    const char *remark);

/* Ends the program after a wrong result, which is never timed as a success. */
_Noreturn void bench_wrong(const char *what);

/* The exit status for `main`: nonzero if a target was missed. */
int bench_finish(void);

#endif
