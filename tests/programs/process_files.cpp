// Carries out its arguments, each an operation with two operands, and prints what each gave.
// With -DWITHOUT_MPI it is an ordinary program, which shows what a real file system gives.
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <glob.h>
#include <iostream>
#include <set>
#include <sys/stat.h>
#include <unistd.h>
#ifndef WITHOUT_MPI
#include <mpi.h>
#endif

namespace fs = std::filesystem;
using std::string;

static int put(const char *path, const char *mode, const char *text, bool closes)
{
    FILE *file = fopen(path, mode);
    if (!file)
        return -1;
    fputs(text, file);
    return closes ? fclose(file) : 0;
}

static int show_file(const fs::path &path)
{
    string text;
    if (fs::is_regular_file(path))
        std::getline(std::ifstream(path), text);
    std::cout << path.string() << '=' << text << ' ';
    return 0;
}

static int show_tree(const char *path)
{
    std::error_code error;
    std::set<fs::path> paths{fs::recursive_directory_iterator(path, error), {}};
    for (const fs::path &entry : paths)
        show_file(entry);
    return 0;
}

static int show_matches(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, nullptr, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            show_file(found.gl_pathv[i]);
    return 0;
}

static int carry_out(const string &operation, const char *a, const char *b)
{
    std::error_code error;
    if (operation == "w" || operation == "a" || operation == "r+" || operation == "wx")
        return put(a, operation.c_str(), b, true);
    if (operation == "leave-open")
        return put(a, "w", b, false);
    if (operation == "stream")
        return std::ofstream(a, std::ios::app) << b ? 0 : -1;
    if (operation == "resolved")
        return put(fs::canonical(a).c_str(), "a", b, true);
    if (operation == "read")
        return show_file(a);
    if (operation == "tree")
        return show_tree(a);
    if (operation == "glob")
        return show_matches(a);
    if (operation == "rename")
        return rename(a, b);
    if (operation == "remove")
        return remove(a);
    if (operation == "remove-all")
        return int(fs::remove_all(a, error));
    if (operation == "mkdir")
        return mkdir(a, 0777);
    if (operation == "truncate")
        return truncate(a, 1);
    if (operation == "chdir")
        return chdir(a);
    if (operation == "sleep")
        return int(sleep(unsigned(std::stoi(a))));
    if (operation == "shell")
        return system(a);
    if (operation == "fork")
        return fork();
    return raise(std::stoi(a));
}

int main(int argc, char **argv)
{
#ifndef WITHOUT_MPI
    MPI_Init(&argc, &argv);
#endif
    for (int i = 1; i + 2 < argc; i += 3) {
        int result = carry_out(argv[i], argv[i + 1], argv[i + 2]);
        string outcome = result < 0 ? strerror(errno) : std::to_string(result);
        std::cout << argv[i] << ' ' << argv[i + 1] << ' ' << argv[i + 2] << ": " << outcome << std::endl;
    }
#ifndef WITHOUT_MPI
    MPI_Finalize();
#endif
}
