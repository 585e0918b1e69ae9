/* Measured compute times, kept so that every run of a scenario sees the same ones. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t rank, team_size;
    uint32_t from_site, to_site; /* offsets into the program; 0 for a library */
} BurstKey;

typedef struct Profile Profile;

/* Empty if `path` is NULL or names no file. Refuses a profile of another build of the program. */
Profile *profile_load(const char *path, const char *program_path, GError **error);
bool profile_save(const Profile *profile, const char *path, GError **error);

/* The time of the next burst with this key in this step: the stored one, or else `measured_s`, which is then
 * stored. */
double profile_replay(Profile *profile, const BurstKey *key, int step, double measured_s);

/* Since it was loaded. A burst is unseen if the attempt that began the profile did not meet it, also when a
 * later one has stored it, so that a rerun counts the same. */
uint64_t profile_bursts(const Profile *profile);
uint64_t profile_unseen_bursts(const Profile *profile);
