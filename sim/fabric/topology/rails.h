/* How the adapters of a node are cabled in a generated tree. */
#pragma once

typedef enum {
    RAILS_OPTIMISED, /* adapter i of each node of a group joins the group's leaf i */
    RAILS_SHARED     /* all join one leaf */
} Rails;
