/* Uses the C library's hidden state, with barriers so that other ranks run in between. */
#include <err.h>
#include <getopt.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank, counter, constructed;
static _Thread_local int thread_counter;

static void let_others_run(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

__attribute__((constructor)) static void construct(void)
{
    constructed = rand();
}

__attribute__((destructor)) static void destruct(void)
{
    printf("%d destructor\n", rank);
}

static void say_goodbye(void)
{
    printf("%d atexit\n", rank);
}

static void count_signal(int number)
{
    counter += number;
}

static void draw_numbers(void)
{
    for (int round = 0; round < 3; round++) {
        printf("%d drew %d", rank, rand());
        let_others_run();
        printf(" %ld", random());
        printf(" %.17g", drand48());
        printf(" %ld", lrand48());
        printf(" %ld\n", mrand48());
        srand((unsigned)(rank + round));
        srand48(rank + round);
    }
}

static void scan_options(int argc, char **argv)
{
    static const struct option names[] = {{"steps", required_argument, NULL, 's'}, {0}};
    for (int option; (option = getopt_long(argc, argv, "abc:", names, NULL)) != -1;) {
        let_others_run();
        printf("%d option %c %s at %d\n", rank, option, optarg ? optarg : "-", optind);
    }
    let_others_run();
    for (int i = optind; i < argc; i++)
        printf("%d operand %s\n", rank, argv[i]);
}

static void split_words(void)
{
    char text[32];
    snprintf(text, sizeof text, "a%d,b%d,c%d", rank, rank, rank);
    for (char *word = strtok(text, ","); word; word = strtok(NULL, ",")) {
        let_others_run();
        printf("%d word %s\n", rank, word);
    }
}

static void read_input(void)
{
    for (int i = 0; i < 3; i++) {
        char word[16] = "nothing";
        int count = scanf("%15s", word);
        let_others_run();
        printf("%d read %d %s, end %d\n", rank, count, word, feof(stdin) != 0);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    atexit(say_goodbye);
    counter += rank;
    thread_counter += rank;
    setenv("PARITY", rank % 2 ? "odd" : "even", 1);
    signal(SIGUSR1, rank % 2 ? count_signal : SIG_IGN);
    let_others_run();
    kill(getpid(), SIGUSR1);
    printf("%d has %d %d %d %s\n", rank, counter, thread_counter, constructed, getenv("PARITY"));
    draw_numbers();
    scan_options(argc, argv);
    split_words();
    read_input();
    fflush(stdout);
    dprintf(STDOUT_FILENO, "%d unbuffered\n", rank);
    if (rank == 1 && freopen("/dev/null", "w", stdout) != stdout)
        return 1;
    let_others_run();
    printf("%d still heard\n", rank);
    MPI_Finalize();
    if (rank % 2 && freopen("/dev/null", "w", stderr))
        errx(0, "leaves from inside the C library");
    exit(0);
}
