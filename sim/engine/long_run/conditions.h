/* The faults that are in force, as the injector's records tell, and which of them bear on the job. */
#pragma once

#include "fault-models/fault.h"
#include "sim/base/record.h"
#include "sim/recovery/allocation.h"

typedef struct {
    int index;
    FaultSpec *spec;
    Part target;
    char *target_name;
    char *nature; /* its kind and keys, without target and times */
    bool is_new;  /* the job has not met its start yet */
    bool is_over;
    bool is_spent; /* all that it does to the job has been counted */
} Condition;

typedef struct {
    const PartNames *names;
    const Allocation *allocation;
    GPtrArray *all; /* of Condition, in the order of their starts */
    bool have_changed;
} Conditions;

void conditions_init(Conditions *conditions, const PartNames *names, const Allocation *allocation);

/* Takes any record. */
void conditions_observe(Conditions *conditions, const Record *item);

/* Drops those that are over. */
void conditions_prune(Conditions *conditions);

/* False for a fault on a node that holds no rank. */
bool condition_bears_on_job(const Conditions *conditions, const Condition *condition);

/* Adds text that is the same for faults that do the same to the job. */
void condition_describe(const Conditions *conditions, const Condition *condition, GString *text);
