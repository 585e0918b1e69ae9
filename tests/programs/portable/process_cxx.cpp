// Uses the C++ library's hidden state, with barriers so that other ranks run in between.
#include <iomanip>
#include <iostream>
#include <mpi.h>
#include <stdexcept>
#include <string>

static int rank;

inline int &inline_static()
{
    static int value;
    return value;
}

template <class T> struct Tally {
    static inline T count;
};

static struct Farewell {
    ~Farewell()
    {
        std::cout << rank << " destructor" << std::endl;
    }
} farewell;

static thread_local Farewell thread_farewell;

static void rethrow_after_barrier()
{
    try {
        throw std::runtime_error("thrown by " + std::to_string(rank));
    } catch (...) {
        MPI_Barrier(MPI_COMM_WORLD);
        throw;
    }
}

int main(int argc, char **argv)
{
    std::ios::sync_with_stdio(false);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    (void)&thread_farewell;
    inline_static() += rank;
    Tally<long>::count += rank;
    if (rank == 1)
        std::cout.setstate(std::ios::failbit);
    std::cout << std::setprecision(3 + rank) << rank << " has ";
    MPI_Barrier(MPI_COMM_WORLD);
    std::cout << inline_static() << ' ' << Tally<long>::count << ' ' << 1.0 / 3 << '\n';
    try {
        rethrow_after_barrier();
    } catch (const std::exception &error) {
        MPI_Barrier(MPI_COMM_WORLD);
        std::cout << rank << " caught " << error.what() << '\n';
    }
    for (int i = 0; i < 2; i++) {
        std::string word = "nothing";
        std::cin >> word;
        MPI_Barrier(MPI_COMM_WORLD);
        std::cout << rank << " read " << word << '\n';
    }
    MPI_Finalize();
}
