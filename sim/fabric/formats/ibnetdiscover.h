/* The output of ibnetdiscover. Lines that are not part of it, such as prompts and warnings, are skipped. */
#pragma once

#include "sim/fabric/formats/survey.h"

/* A record for each device, as ibnetdiscover and ibdiagnet write and ibsim reads. */
bool ibnetdiscover_read_records(Survey *survey, GError **error);

/* A line for each port: `ibnetdiscover -p`. */
bool ibnetdiscover_read_ports(Survey *survey, GError **error);
