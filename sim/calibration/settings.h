/* The keys of a calibrated platform, each with where its value came from. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { ORIGIN_GIVEN, ORIGIN_FITTED, ORIGIN_ASSUMED } Origin;

typedef struct Settings Settings;

/* `given` are the user's, as --set, which nothing replaces; may be NULL. */
Settings *settings_new(GStrv given, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* Keys are dotted. `reason` may be NULL. */
void settings_put(Settings *settings, const char *key, const char *value, Origin origin, const char *reason);
bool settings_is_given(const Settings *settings, const char *key);

/* Adds each as --set takes it. */
void settings_add_to(const Settings *settings, GStrvBuilder *builder);

/* A platform file, with each line of `heading` as a comment. The caller frees it. */
char *settings_to_yaml(const Settings *settings, const char *heading);
