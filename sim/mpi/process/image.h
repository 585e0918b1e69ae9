/* A program or library as the dynamic loader has laid it out in memory. */
#pragma once

#include <link.h>
#include <stdbool.h>

typedef struct link_map Image;

Image *image_at(const void *address);

bool image_is_simgrid(const void *address);

/* Whether it refers to a symbol of another image whose name begins with `prefix`. */
bool image_imports(const Image *image, const char *prefix);

/* Sends its calls of PMPI_X to Faultline's MPI_X, as they would otherwise go straight to SMPI. */
void image_redirect_pmpi(const Image *image);

/* Runs the functions marked as destructors. */
void image_run_destructors(const Image *image);
