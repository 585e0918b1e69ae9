/* How a live run's launcher and its ranks find each other. They share only the file system: each rank appends
 * records to a file of its own, and the launcher merges them. */
#pragma once

/* In the ranks' environment. */
#define LIVE_WORK_VARIABLE "FAULTLINE_LIVE_WORK"           /* the run's working directory */
#define LIVE_DIRECTORY_VARIABLE "FAULTLINE_LIVE_DIRECTORY" /* the user's */
#define LIVE_START_VARIABLE "FAULTLINE_LIVE_START"         /* of this attempt, in seconds */
#define LIVE_SCENARIO_VARIABLE "FAULTLINE_LIVE_SCENARIO"
#define LIVE_CARRY_VARIABLE                                                                                 \
    "FAULTLINE_LIVE_CARRY"                         /* a JSON list of what each rank carried; empty at first \
                                                    */
#define LIVE_SYSFS_VARIABLE "FAULTLINE_LIVE_SYSFS" /* the user may set it */

/* In the working directory. */
#define LIVE_FOLDER ".live"
#define LIVE_RECORDS_FILE LIVE_FOLDER "/%d" /* by rank */
#define LIVE_STEP_FILE LIVE_FOLDER "/step"  /* an int: the last step that any rank has printed */
