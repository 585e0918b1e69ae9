#include "sim/mpi/process/runtimes.h"

#include "sim/mpi/process/state.h"
#include "sim/mpi/process/swap.h"

#include <unistd.h>

void runtimes_setup(void)
{
    /* The host's number of cores must not change the order of a sum. */
    g_setenv("OMP_NUM_THREADS", "1", false);
    g_setenv("TZ", "UTC", true);
    g_setenv("OMP_WAIT_POLICY", "passive", true);
}

/* std::cout and its kin hold a format, a state and a buffer, all of which programs change. */
static void privatise_stream_object(const char *name)
{
    void *object = dlsym(RTLD_DEFAULT, name);
    Dl_info place;
    const ElfW(Sym) *symbol = NULL;
    dladdr1(object, &place, (void **)&symbol, RTLD_DL_SYMENT);
    swap_region(object, symbol->st_size, object);
}

/* The exceptions being handled: a list and a count, by the C++ ABI. */
static void privatise_exceptions(void)
{
    void *(*get_globals)(void);
    *(void **)&get_globals = dlsym(RTLD_DEFAULT, "__cxa_get_globals");
    static const void *const none[2];
    swap_region(get_globals(), sizeof none, none);
}

static int privatise_openmp(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (!strstr(library->dlpi_name, "/libgomp."))
        return 0;
    for (const ElfW(Phdr) *segment = library->dlpi_phdr; segment < library->dlpi_phdr + library->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_TLS) {
            void *(*locate)(size_t * module_and_offset);
            *(void **)&locate = dlsym(RTLD_DEFAULT, "__tls_get_addr");
            void *variables = locate((size_t[]){library->dlpi_tls_modid, 0});
            swap_region(variables, segment->p_memsz, variables);
        }
    return 1;
}

void runtimes_privatise(const Image *image)
{
    static const char *const streams[] = {"_ZSt3cin", "_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"};
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++)
        if (image_imports(image, streams[i]))
            privatise_stream_object(streams[i]);
    if (image_imports(image, "__gxx_personality"))
        privatise_exceptions();
    if (image_imports(image, "getopt") || image_imports(image, "__posix_getopt")) {
        SWAP_VARIABLE(optind);
        SWAP_VARIABLE(optarg);
        SWAP_VARIABLE(opterr);
        SWAP_VARIABLE(optopt);
    }
    dl_iterate_phdr(privatise_openmp, NULL);
}

/* std::ios_base::sync_with_stdio(false) would give all ranks one buffer. */
EXPORTED bool keep_in_step_with_stdio(bool in_step) __asm__("_ZNSt8ios_base15sync_with_stdioEb");
bool keep_in_step_with_stdio(bool in_step)
{
    (void)in_step;
    return true;
}
