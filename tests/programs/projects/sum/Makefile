CFLAGS = -std=c99 -pedantic -Wall -Wextra -Werror -O2

sum: main.o tally.o
	$(MPICC) $^ -o $@
%.o: %.c
	$(MPICC) $(CFLAGS) -c $<
