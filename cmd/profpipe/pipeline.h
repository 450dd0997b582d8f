/*
 * Runs the steps of a plan together, and gives them one exit status and one error message.
 *
 * When a stage fails, every later one complains that its stream was cut. So only the first stage,
 * which also shows progress, writes to standard error directly. What the others write is held
 * until the end, and dropped if an earlier stage has failed.
 */
#ifndef PIPELINE_H
#define PIPELINE_H

#include "plan.h"

/* Returns the exit status. A signal that stops the run ends this process too, after the stages. */
int pipeline_run(const struct plan *plan);

#endif
