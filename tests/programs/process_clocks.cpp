// Sleeps for a second in each way, and prints what each clock makes of it.
#include <chrono>
#include <cstdio>
#include <ctime>
#include <mpi.h>
#include <poll.h>
#include <random>
#include <sys/resource.h>
#include <sys/time.h>
#include <thread>
#include <unistd.h>

using namespace std::chrono;

static const auto loaded = steady_clock::now();

static void sleep_eight_seconds()
{
    sleep(1);
    usleep(1000000);
    timespec second = {1, 0}, deadline;
    nanosleep(&second, nullptr);
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, nullptr);
    timeval timeout = {1, 0};
    select(0, nullptr, nullptr, nullptr, &timeout);
    poll(nullptr, 0, 1000);
    std::this_thread::sleep_for(seconds(1));
    std::this_thread::sleep_until(steady_clock::now() + seconds(1));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    sleep_eight_seconds();
    timeval now;
    gettimeofday(&now, nullptr);
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    char host[64];
    gethostname(host, sizeof host);
    printf("%s: wtime %.2f steady %.2f clock %.2f usage %ld\n", host, MPI_Wtime(),
           duration<double>(steady_clock::now() - loaded).count(), double(clock()) / CLOCKS_PER_SEC,
           usage.ru_utime.tv_sec);
    printf("calendar %ld %ld %ld\n", time(nullptr), now.tv_sec, system_clock::to_time_t(system_clock::now()));
    printf("entropy %u pid %d\n", std::random_device()(), getpid());
    MPI_Finalize();
}
