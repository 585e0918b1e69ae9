/* A piece of the cluster or the job that a fault can strike. */
#pragma once

typedef enum {
    PART_FABRIC,
    PART_LINK,
    PART_SWITCH,
    PART_NODE,
    PART_HCA,
    PART_RANK,
    PART_KIND_COUNT
} PartKind;

typedef struct {
    PartKind kind;
    int index; /* among the parts of its kind */
} Part;
