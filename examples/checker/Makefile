mc: mc.c json.c json.h
	$(CC) -O2 -Wall -Wextra -o mc mc.c json.c
