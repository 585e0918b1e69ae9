/* The routing engines. */
#pragma once

typedef enum { ROUTING_FTREE, ROUTING_MIN_HOP, ROUTING_UP_DOWN, ROUTING_ADAPTIVE, ROUTING_D_MOD_K } Routing;
