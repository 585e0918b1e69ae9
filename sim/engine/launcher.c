/* The engine's executable. The rest is in a library, so that programs can link with it. */
#include "sim/engine/engine.h"
#include "sim/mpi/process/process.h"

__attribute__((section(".preinit_array"),
               used)) static void (*const capture)(void) = faultline_capture_streams;

int main(int argc, char **argv)
{
    return faultline_engine_main(argc, argv);
}
